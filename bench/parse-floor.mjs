// The yardstick for ingest: read every .jsonl under a folder and parse each line, on one core.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = process.argv[2];
for (const name of readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.jsonl'))) {
  const bytes = readFileSync(join(root, name));
  for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
    try {
      JSON.parse(bytes.toString('utf8', start, end));
    } catch {}
  }
}

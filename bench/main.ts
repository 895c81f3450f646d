import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Baseline } from './baseline.ts';
import { type Dataset, fleetOf, folderOf, heavyFleetOf } from './datasets.ts';
import { Installation, STORES, type StoreKind } from './installation.ts';
import { Report } from './report.ts';
import { ROWS, type RowName, runRows } from './rows.ts';

interface Options {
  sessions?: number[];
  megabytes?: number[];
  folder?: string;
  repo?: string[];
  records?: string[];
  stores: StoreKind[];
  rows: RowName[];
  baseline?: string;
  keep?: string;
}

const serverUrl = process.env.RECEIPTS_TEST_DATABASE_URL;

function counts(list: string): number[] {
  if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(list)) throw new InvalidArgumentError('Give whole numbers, joined by commas.');
  return list.split(',').map(Number);
}

const someOf = (flags: string, description: string, known: readonly string[], usual = known): Option =>
  new Option(flags, description).default(usual, usual.join(',')).argParser((list) => {
    const names = list.split(',');
    if (names.every((name) => known.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${known.join(',')}.`);
  });

const eachPath = (path: string, earlier: string[] = []): string[] => [...earlier, resolve(path)];

const program = new Command('npm run bench --')
  .description('Time the built product, and print a Markdown table. With no data named, on 1,000 generated sessions.')
  .option('--sessions <counts>', 'generated fleets of this many short sessions, such as 1000,10000', counts)
  .option('--megabytes <sizes>', 'generated fleets of long sessions, of about this size in all', counts)
  .option('--folder <dir>', 'real transcripts, which are only read')
  .option('--repo <dir>', 'a repository that goes with --folder (repeatable)', eachPath)
  .option('--records <file>', 'session records that go with --folder (repeatable)', eachPath)
  .addOption(someOf('--stores <names>', 'the stores', STORES, serverUrl ? STORES : ['embedded']))
  .addOption(someOf('--rows <names>', 'what to measure', Object.keys(ROWS)))
  .option('--baseline <dir>', 'a checkout of gptme/gptme-contrib, to time gptme-sessions too')
  .option('--keep <dir>', 'keep fleets and stores here, and use those that are there. The ingest row replaces a store.')
  .addHelpText('after', '\nThe server is the one that RECEIPTS_TEST_DATABASE_URL names. It gets databases of its own.');

function* datasetsIn(root: string, { sessions, megabytes, folder, repo, records }: Options): Generator<Dataset> {
  for (const count of sessions ?? (megabytes || folder ? [] : [1000])) yield fleetOf(root, count);
  for (const size of megabytes ?? []) yield heavyFleetOf(root, size);
  if (folder) yield folderOf(root, { trajectories: resolve(folder), repositories: repo ?? [], records: records ?? [] });
}

const options = program.parse().opts<Options>();
if (options.stores.includes('server') && !serverUrl) program.error('Set RECEIPTS_TEST_DATABASE_URL to time a server.');

const root = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), 'receipts-bench-'));
mkdirSync(root, { recursive: true });
const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory} GB, Node ${process.versions.node}\n`);
const report = new Report();
try {
  for (const dataset of datasetsIn(root, options)) {
    const baseline = options.baseline ? new Baseline(resolve(options.baseline), dataset) : undefined;
    for (const store of options.stores) {
      const receipts = new Installation(dataset, store === 'server' ? serverUrl : undefined);
      try {
        for await (const figure of runRows(options.rows, { dataset, receipts, baseline }))
          report.add(figure, dataset, store);
      } finally {
        if (!options.keep) await receipts.remove();
      }
    }
  }
} finally {
  if (!options.keep) rmSync(root, { recursive: true, force: true });
}

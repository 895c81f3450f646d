import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline, type Writable } from 'node:stream';
import { pipeline as pump } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import * as z from 'zod';
import type { Batch } from '../model/batch.ts';
import { causeOf, UserError } from '../model/errors.ts';
import { mask } from '../privacy/fingerprint.ts';
import type { Database } from '../store/database.ts';
import { exportBatches } from '../store/facts/export.ts';
import { explainFault } from '../store/faults.ts';
import { readInfo } from '../store/info.ts';
import { preferIndexes, readFromSnapshot } from '../store/sql.ts';
import type { Store } from '../store/store.ts';
import { jsonLine } from './json-line.ts';
import { RefusedBatch, type Sink } from './sink.ts';
import { WireBatch } from './wire.ts';

// An export is gzipped JSON Lines: a header, batches, and a last line that shows it to be whole.

const FORMAT = 'receipts-export';
const VERSION = 1;
const END = '{"end":true}';

const Header = z.object({ format: z.literal(FORMAT), version: z.int(), seed: z.int() });

async function* linesOf(tx: Database): AsyncGenerator<string> {
  yield jsonLine({ format: FORMAT, version: VERSION, seed: (await readInfo(tx)).seed });
  for await (const batch of exportBatches(tx)) yield jsonLine(batch);
  yield `${END}\n`;
}

/** Writes every fact, grade, correction and tombstone, as of one moment. */
export function exportStore(store: Store, destination: Writable): Promise<void> {
  return store.transaction(async (tx) => {
    await readFromSnapshot(tx);
    await preferIndexes(tx);
    await pump(linesOf(tx), createGzip({ level: 1 }), destination);
  });
}

function reseed({ fragments = [], commits = [] }: Batch, seeds: number): void {
  for (const lines of [...fragments.flatMap(({ edits }) => edits), ...commits.flatMap(({ files }) => files)]) {
    lines.added = lines.added.map((line) => mask(line, seeds));
    lines.removed = lines.removed.map((line) => mask(line, seeds));
    lines.swaps = lines.swaps.map((line) => line && mask(line, seeds));
  }
}

async function* batchesIn(file: string, seed: number): AsyncGenerator<Batch> {
  let header: z.infer<typeof Header> | undefined;
  let number = 0;
  let whole = false;
  try {
    for await (const line of createInterface({ input: pipeline(createReadStream(file), createGunzip(), () => {}) })) {
      number += 1;
      // Reading goes on past the last line, as gzip's checksum follows it.
      whole = line === END;
      if (whole) continue;
      if (header) {
        const batch = WireBatch.parse(JSON.parse(line));
        reseed(batch, header.seed ^ seed);
        yield batch;
      } else header = Header.parse(JSON.parse(line));
      if (header.version > VERSION) throw new UserError('it was made by a newer version of Receipts');
    }
    if (!whole) throw new UserError('it is cut short');
  } catch (error) {
    const field = error instanceof z.ZodError && header ? ` (at ${error.issues[0]?.path.join('.')})` : '';
    const cause =
      error instanceof z.ZodError || error instanceof SyntaxError
        ? `line ${number} is not part of an export${field}`
        : causeOf(error);
    throw new UserError(
      `Cannot import ${file}: ${cause}. Nothing was imported. Give it a file that \`receipts export\` made.`,
    );
  }
}

/** Adds an export to whatever the sink holds. The whole file is checked first, and importing it twice changes nothing. */
export async function importFile(file: string, sink: Sink): Promise<void> {
  const seed = await sink.seed();
  for await (const _ of batchesIn(file, seed));
  const pass = randomUUID();
  const interrupted = (error: unknown): never => {
    const cause = (explainFault(error) ?? causeOf(error)).replace(/\.$/, '');
    const remedy =
      error instanceof RefusedBatch
        ? 'Export it again with this version of Receipts, and import that'
        : 'Run the same import again';
    throw new UserError(
      `The import of ${file} stopped: ${cause}. A part of it may be stored. ${remedy} to complete it.`,
    );
  };
  for await (const batch of batchesIn(file, seed)) {
    for (const fragment of batch.fragments ?? []) fragment.pass = pass;
    await sink.apply([batch]).catch(interrupted);
  }
  await sink.settle(false).catch(interrupted);
}

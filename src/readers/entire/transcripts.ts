import { createReadStream } from 'node:fs';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Batch, Position, Problem } from '../../model/batch.ts';
import { ascending, entryOf, sumOf } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import type { CheckpointLink, Fragment } from '../../model/facts.ts';
import { redact } from '../../privacy/redact.ts';
import { objectHash } from '../git/objects.ts';
import { streamGit } from '../git/run.ts';
import type { Snapshot, TranscriptPart } from './checkpoints.ts';

/** How the caller has a transcript file read, perhaps on another thread, and where its fragments go. */
export interface TranscriptReader {
  read(path: string, previous?: Position): Promise<{ batch: Batch } | { error: string }>;
  deliver(fragments: Fragment[]): Promise<void>;
}

interface Reading {
  /** Of the trajectories in the transcript. */
  keys: string[];
  problems: Problem[];
}

/** Entire splits a long transcript between lines, and drops the line break there. */
const PART_SEPARATOR = '\n';
const BLOCK_BYTES = 1024 * 1024;

export const sizeOf = ({ parts }: Snapshot): number => sumOf(parts, ({ size }) => size);

async function* bytesOf(folder: string, { parts }: Snapshot): AsyncGenerator<Buffer | string> {
  for (const [index, { oid }] of parts.entries()) {
    if (index) yield PART_SEPARATOR;
    yield* streamGit(folder, ['cat-file', 'blob', oid]);
  }
}

function explainNoCopy(error: Error): never {
  throw new UserError(`a transcript could not be copied to ${tmpdir()}: ${error.message}`);
}

/** A blob's id is a hash of its content, so the blob itself need not be unpacked. */
async function holdsAt(file: string, start: number, { oid, size }: TranscriptPart): Promise<boolean> {
  if (!size) return true;
  const hash = objectHash('blob', size, oid);
  for await (const block of createReadStream(file, { start, end: start + size - 1, highWaterMark: BLOCK_BYTES }))
    hash.update(block);
  return hash.digest('hex') === oid;
}

async function startsWith(file: string, { parts }: Snapshot): Promise<boolean> {
  let start = 0;
  for (const part of parts) {
    if (!(await holdsAt(file, start, part))) return false;
    start += part.size + PART_SEPARATOR.length;
  }
  return true;
}

/** Those of the others that the file, a copy of `whole`, begins with. An idle session is saved many times unchanged. */
async function prefixesOf(file: string, whole: Snapshot, others: Snapshot[]): Promise<Snapshot[]> {
  const contentOf = ({ parts }: Snapshot): string => parts.map(({ oid }) => oid).join();
  const verdicts = new Map([[contentOf(whole), Promise.resolve(true)]]);
  const prefixes: Snapshot[] = [];
  for (const other of others)
    if (await entryOf(verdicts, contentOf(other), () => startsWith(file, other))) prefixes.push(other);
  return prefixes;
}

async function readFile(file: string, reader: TranscriptReader): Promise<Reading> {
  const keys: string[] = [];
  let position: Position | undefined;
  while (!position?.stamp) {
    const result = await reader.read(file, position);
    if ('error' in result) return { keys, problems: [{ cause: redact(result.error) }] };
    const { fragments = [] } = result.batch;
    position = result.batch.position as Position;
    for (const { key } of fragments) keys.push(key);
    if (fragments.length) await reader.deliver(fragments);
  }
  return { keys, problems: position.problems };
}

const isBlank = ({ keys, problems }: Reading): boolean => !keys.length && !problems.length;

/** Entire names every transcript `full.jsonl`, even that of a harness that writes one JSON document. */
async function readCopy(file: string, reader: TranscriptReader): Promise<Reading> {
  const asLines = await readFile(file, reader);
  if (!isBlank(asLines)) return asLines;
  const document = file.replace(/\.jsonl$/, '.json');
  await rename(file, document);
  const asDocument = await readFile(document, reader);
  return isBlank(asDocument)
    ? { keys: [], problems: [{ cause: 'it shows no session in a supported format' }] }
    : asDocument;
}

/** Under a session's id, Entire may save only a subagent's transcript, as it does for a review by Codex. */
function linksOf({ checkpoint, sessionKey }: Snapshot, keys: string[]): CheckpointLink[] {
  const linked = keys.includes(sessionKey) ? [sessionKey] : [sessionKey, ...keys.slice(0, 1)];
  return linked.map((key) => ({ checkpoint, sessionKey: key }));
}

function placed({ checkpoint, sessionKey }: Snapshot, { line, cause }: Problem): Problem {
  return { cause: `Entire checkpoint ${checkpoint}, session ${sessionKey}${line ? `, line ${line}` : ''}: ${cause}` };
}

/** Reads one session's snapshots from private copies, longest first. One that a longer one begins with is not read. */
export async function readSnapshots(
  folder: string,
  snapshots: Snapshot[],
  reader: TranscriptReader,
): Promise<{ links: CheckpointLink[]; problems: Problem[] }> {
  const links = snapshots.filter(({ parts }) => !parts.length).flatMap((snapshot) => linksOf(snapshot, []));
  const problems: Problem[] = [];
  let unread = snapshots.filter(({ parts }) => parts.length).sort(ascending((snapshot) => -sizeOf(snapshot)));
  const scratch = await mkdtemp(join(tmpdir(), 'receipts-')).catch(explainNoCopy);
  try {
    for (let longest = unread.shift(); longest; longest = unread.shift()) {
      const file = join(scratch, `${longest.sessionKey}.jsonl`);
      await writeFile(file, bytesOf(folder, longest)).catch(explainNoCopy);
      const covered = new Set([longest, ...(await prefixesOf(file, longest, unread))]);
      unread = unread.filter((snapshot) => !covered.has(snapshot));
      const reading = await readCopy(file, reader);
      for (const snapshot of covered) links.push(...linksOf(snapshot, reading.keys));
      for (const problem of reading.problems) problems.push(placed(longest, problem));
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return { links, problems };
}

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Batch, Problem } from '../../model/batch.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { encodingProblems, headOf } from '../head.ts';
import { parseLine } from '../json-lines.ts';
import { readLines } from '../lines.ts';
import { nextPosition, type ReadRequest, stampOf } from '../position.ts';
import { isRotated } from './files.ts';
import { nullNonFinite } from './non-finite.ts';
import { parseRecord } from './record.ts';

/** A rotated copy ranks by its time of change, below both of these. */
export const Rank = { LIVE: Number.MAX_SAFE_INTEGER, SUBMITTED: Number.MAX_SAFE_INTEGER - 1 };

const BATCH_LINES = 5000;
const BLOCK_BYTES = 1024 * 1024;

interface RecordsState {
  line: number;
  checksum: number;
}

/** The file is rewritten whole when a grade is added, perhaps to the same length, so every byte is checked. */
function checksumOf(file: number, from: number, to: number, start: number): number {
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  let checksum = start;
  for (let offset = from; offset < to; offset += BLOCK_BYTES) {
    checksum = crc32(block.subarray(0, readSync(file, block, 0, Math.min(BLOCK_BYTES, to - offset), offset)), checksum);
  }
  return checksum;
}

/** An indented object, or an array of objects. Each of its lines would be reported otherwise. */
const JSON_DOCUMENT = /^\s*(?:\[\s*[{\]]|\{\s*\n\s+")/;

function formatProblems(head: string): Problem[] {
  const cause =
    "the file is a JSON array or indented JSON. Save it with one record a line, as `jq -c '[.] | flatten[]'` does";
  return JSON_DOCUMENT.test(head) ? [{ cause }] : encodingProblems(head);
}

const asJson = (line: Buffer): Buffer =>
  line.includes('NaN') || line.includes('Infinity') ? Buffer.from(nullNonFinite(line.toString())) : line;

function readOpenFile(request: ReadRequest, file: number, stamp: string): Batch {
  const { path, previous } = request;
  const unreadable = formatProblems(headOf(file));
  if (unreadable.length)
    return { position: nextPosition(request, { stamp, offset: 0, state: null, problems: unreadable }) };
  const { size, mtimeMs } = fstatSync(file);
  const saved = previous?.state as RecordsState | null | undefined;
  const resumed =
    previous && saved && previous.offset <= size && checksumOf(file, 0, previous.offset, 0) === saved.checksum;
  const state = resumed ? saved : { line: 1, checksum: 0 };
  const problems: Problem[] = resumed ? previous.problems.filter(({ line = 0 }) => line < state.line) : [];
  const rank = isRotated(path) ? Math.floor(mtimeMs) : Rank.LIVE;
  const start = resumed ? previous.offset : 0;
  const records: SessionRecord[] = [];
  let offset = start;
  for (const read of readLines(file, start, size)) {
    const { entries, damage } = parseLine(read, asJson);
    const [{ line }, { end, terminated }] = [state, read];
    if (damage && !terminated) {
      problems.push({ line, cause: 'the last line is unfinished, and will be read once it is whole' });
      break;
    }
    if (damage) problems.push({ line, cause: damage });
    for (const entry of entries) {
      const { record, complaints } = parseRecord(entry, rank);
      if (record) records.push(record);
      problems.push(...complaints.map((cause) => ({ line, cause })));
    }
    if (terminated) state.line += 1;
    offset = end;
    if (records.length >= BATCH_LINES) break;
  }
  state.checksum = checksumOf(file, start, offset, state.checksum);
  const finished = records.length < BATCH_LINES;
  return { records, position: nextPosition(request, { stamp: finished ? stamp : '', offset, state, problems }) };
}

/** Reads the next batch of a records file. There is more to read until the position has a stamp. */
export function readRecords(request: ReadRequest): Batch {
  const stamp = stampOf(request.path);
  const file = openSync(request.path, 'r');
  try {
    return readOpenFile(request, file, stamp);
  } finally {
    closeSync(file);
  }
}

import { readSync } from 'node:fs';

/** A longer line is skipped and reported: parsing it would take several times this much memory. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

const BLOCK_BYTES = 256 * 1024;
const NEWLINE = 10;

export interface Line {
  /** Null past the limit. Valid until the next line is taken. */
  bytes: Buffer | null;
  /** The offset just past the line. */
  end: number;
  /** False for a last line that its writer may not have finished. */
  terminated: boolean;
}

/** The lines of an open file between two offsets, in bounded memory. */
export function* readLines(file: number, from: number, to: number): Generator<Line> {
  const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, Math.max(to - from, 0)));
  let carried: Buffer[] = [];
  let carriedBytes = 0;
  const complete = (tail: Buffer): Buffer | null => {
    if (carriedBytes + tail.length > MAX_LINE_BYTES) return null;
    return carriedBytes ? Buffer.concat([...carried, tail]) : tail;
  };
  let offset = from;
  while (offset < to) {
    const bytes = block.subarray(0, readSync(file, block, 0, Math.min(block.length, to - offset), offset));
    if (!bytes.length) break;
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      yield { bytes: complete(bytes.subarray(start, end)), end: offset + end + 1, terminated: true };
      carried = [];
      carriedBytes = 0;
      start = end + 1;
    }
    carriedBytes += bytes.length - start;
    if (carriedBytes > MAX_LINE_BYTES) carried = [];
    else carried.push(Buffer.from(bytes.subarray(start)));
    offset += bytes.length;
  }
  if (carriedBytes) yield { bytes: complete(Buffer.alloc(0)), end: offset, terminated: false };
}

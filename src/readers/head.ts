import { readSync } from 'node:fs';
import type { Problem } from '../model/batch.ts';

const HEAD_BYTES = 4096;
/** A byte order mark, which is no UTF-8, or the zero bytes beside the first two characters. */
const UTF_16 = /^(?:\uFFFD\uFFFD)?(?:[{[\s]\0[^\0]\0|\0[{[\s]\0[^\0])/;

/** The start of an open file, by which its format is told. */
export function headOf(file: number): string {
  const head = Buffer.alloc(HEAD_BYTES);
  return new TextDecoder().decode(head.subarray(0, readSync(file, head, 0, HEAD_BYTES, 0)));
}

/** Windows PowerShell writes UTF-16 when output is redirected to a file. */
export const encodingProblems = (head: string): Problem[] =>
  UTF_16.test(head) ? [{ cause: 'the file is in UTF-16. Convert it to UTF-8 to have it read' }] : [];

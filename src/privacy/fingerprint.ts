/**
 * Lines are matched by fingerprint, so that matching outlives the transcript and works on lines that hold secrets.
 * A fingerprint is a 29-bit hash, masked by the store's seed, above two bits that say how distinctive the line is.
 */
export type Fingerprint = number;

export const Distinction = {
  /** Blank, or punctuation alone. */
  NONE: 0,
  /** A few short words, which anyone would write: `return nil`, `import os`. */
  COMMON: 1,
  ORDINARY: 2,
  RARE: 3,
} as const;

export const distinctionOf = (fingerprint: Fingerprint): number => fingerprint & 3;

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const DOUBLE_QUOTE = 34;
const BYTE_ORDER_MARK = 0xfeff;
const FIRST_IDEOGRAPH = 0x2e80;

// By character: what it is hashed as, by what factor, and for how many letters it counts. Tables spare the branches.
const UNITS = new Uint16Array(0x10000).map((_, code) => code);
const FACTORS = new Int32Array(0x10000).fill(FNV_PRIME);
const LETTERS = new Uint8Array(0x10000).fill(1, 128).fill(2, FIRST_IDEOGRAPH);
for (const code of [...UNITS.subarray(0, 128), BYTE_ORDER_MARK]) {
  const character = String.fromCharCode(code);
  LETTERS[code] = Number(/\w/.test(character));
  if (character === "'") UNITS[code] = DOUBLE_QUOTE;
  // What formatters add, drop and swap does not count.
  if (/[\s;,]/.test(character)) [UNITS[code], FACTORS[code]] = [0, 1];
}

/** Moves a fingerprint from one seed to another when given both, XOR-ed: masking is its own inverse. */
export const mask = (fingerprint: Fingerprint, seed: number): Fingerprint => (fingerprint ^ (seed << 2)) & 0x7fffffff;

/** However long it is, everyone writes the first kind alike, and whoever uses a module writes the second. */
const BOILERPLATE =
  /^[\s#*/<!;-]{0,12}(?:(SPDX-|Copyright |Licensed under |usr\/bin\/env |from __future__ |if __name__ |package \w)|import |from [\w.]+ import |include [<"]|using [A-Z]|use \w+::)/;

function ceilingOf(line: string): number {
  const match = BOILERPLATE.exec(line);
  return match ? (match[1] ? Distinction.COMMON : Distinction.ORDINARY) : Distinction.RARE;
}

/** Ignores white space, line endings, commas, semicolons and the style of quotes. */
export function fingerprintLine(line: string, seed: number): Fingerprint {
  const units = UNITS;
  const factors = FACTORS;
  const weights = LETTERS;
  let hash = FNV_OFFSET | 0;
  let letters = 0;
  for (let index = 0, { length } = line; index < length; index++) {
    const code = line.charCodeAt(index);
    letters += weights[code] as number;
    hash = Math.imul(hash ^ (units[code] as number), factors[code] as number);
  }
  const distinction = letters < 2 ? 0 : letters < 14 ? 1 : Math.min(letters < 26 ? 2 : 3, ceilingOf(line));
  return mask(((hash ^ (hash >>> 15)) << 2) | distinction, seed);
}

/** Each part of `camelCase` or `snake_case` is one, as a replacement may start or end between them. */
const WORDS = /[A-Z]+[a-z\d]*|[a-z\d]+|[\p{L}\p{N}]/gu;
const MAX_SWAP_LENGTH = 2000;

/**
 * Fingerprints the words that leave and join a line. `sed s/old/new/`, or an edit to part of a line, never shows
 * the whole line, but it swaps the same words as the commit's diff does. Undefined if no word changes.
 */
export function fingerprintSwap(before: string, after: string, seed: number): Fingerprint | undefined {
  if (before.length + after.length > MAX_SWAP_LENGTH) return undefined;
  const balance = new Map<string, number>();
  for (const word of before.match(WORDS) ?? []) balance.set(word, (balance.get(word) ?? 0) - 1);
  for (const word of after.match(WORDS) ?? []) balance.set(word, (balance.get(word) ?? 0) + 1);
  const changes: string[] = [];
  for (const [word, count] of balance) if (count) changes.push(`${count > 0 ? '+' : '-'}${word}`);
  return changes.length ? fingerprintLine(`~${changes.sort().join('')}`, seed) : undefined;
}

export function countEach(fingerprints: readonly Fingerprint[]): Map<Fingerprint, number> {
  const counts = new Map<Fingerprint, number>();
  for (const fingerprint of fingerprints) counts.set(fingerprint, (counts.get(fingerprint) ?? 0) + 1);
  return counts;
}

/** Takes one copy from the counts, and says whether there was one. */
export function takeOne(counts: Map<Fingerprint, number>, fingerprint: Fingerprint): boolean {
  const count = counts.get(fingerprint);
  if (count) counts.set(fingerprint, count - 1);
  return Boolean(count);
}

/** What is left of `lines` once each of `others` has cancelled one copy. */
export function without(lines: readonly Fingerprint[], others: readonly Fingerprint[]): Fingerprint[] {
  const counts = countEach(others);
  return lines.filter((line) => !takeOne(counts, line));
}

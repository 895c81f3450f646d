import { Distinction, distinctionOf, type Fingerprint } from '../../privacy/fingerprint.ts';

/** A run of added lines that prove nothing, by their places among a file's added lines. */
export interface Gap {
  places: number[];
  /** The added lines that touch it: none, one or two. */
  sides: number[];
}

/** The runs of blanks, braces and common lines that have no match yet. `numbers` are the lines' numbers in the file. */
export function gapsIn(lines: Fingerprint[], numbers: number[], matches: unknown[]): Gap[] {
  const gaps: Gap[] = [];
  let open: Gap | undefined;
  for (const [index, line] of lines.entries()) {
    const adjacent = index > 0 && numbers[index - 1] === (numbers[index] ?? 0) - 1;
    const inGap = !matches[index] && distinctionOf(line) <= Distinction.COMMON;
    if (adjacent && !inGap) open?.sides.push(index);
    if (!adjacent || !inGap) open = undefined;
    if (!inGap) continue;
    if (!open) {
      open = { places: [], sides: adjacent ? [index - 1] : [] };
      gaps.push(open);
    }
    open.places.push(index);
  }
  return gaps;
}

import type { Rule, Span } from './rule.ts';

/** In the first and the last line of every private key, the one secret that can span many lines. */
export const PRIVATE_KEY_MARK = 'PRIVATE KEY';

const BOUNDARY = /-{4,5} ?(BEGIN|END) ?[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const BASE64_RUN = /[A-Za-z0-9+/](?:[A-Za-z0-9+/=]|\\\/){15,200}/g;
const SHORT_LAST_LINE = /^[^\n\v]{0,4}[\n\v][^A-Za-z]{0,20}?[A-Za-z0-9+/]{1,15}={0,2}(?=["'\r\n\v]|$)/;
/** Room between two lines of a key for line numbers, diff marks, grep's file names and encryption headers. */
const MAX_GAP = 160;

const isKeyMaterial = (run: string): boolean => /[a-z]/.test(run) && /[A-Z]/.test(run) && /[\d+=]|[A-Z]{3}/.test(run);

/** The stretches of `text` in which lines of base64 follow each other closely. */
function base64Blocks(text: string): Span[] {
  const blocks: [number, number][] = [];
  for (const { 0: run, index } of text.matchAll(BASE64_RUN)) {
    const last = blocks.at(-1);
    if (index !== last?.[1] && !isKeyMaterial(run)) continue;
    if (last && index - last[1] <= MAX_GAP) last[1] = index + run.length;
    else blocks.push([index, index + run.length]);
  }
  return blocks;
}

/** The key in the text between two boundaries. Either may be missing: `head` and `tail` each drop one. */
function* keyBetween(text: string, before?: RegExpExecArray, after?: RegExpExecArray): Iterable<Span> {
  const begin = before?.[1] === 'BEGIN' ? before : undefined;
  const end = after?.[1] === 'END' ? after : undefined;
  if (!begin && !end) return;
  const offset = before ? before.index + before[0].length : 0;
  const body = text.slice(offset, after?.index);
  const blocks = base64Blocks(body);
  const [first, last] = [blocks[0], blocks.at(-1)];
  if (!first || !last) return;
  if (begin && first[0] <= MAX_GAP) {
    const remainder = SHORT_LAST_LINE.exec(body.slice(first[1]))?.[0].length ?? 0;
    yield [begin.index, offset + first[1] + remainder];
  }
  if (end && body.length - last[1] <= MAX_GAP) yield [offset + last[0], end.index + end[0].length];
  if (begin && end && first[0] <= MAX_GAP) yield [begin.index, end.index + end[0].length];
}

export const privateKeyRule: Rule = {
  trigger: { keywords: [PRIVATE_KEY_MARK] },
  *find(text: string): Iterable<Span> {
    const boundaries = [...text.matchAll(BOUNDARY)];
    for (let index = 0; index <= boundaries.length; index++)
      yield* keyBetween(text, boundaries[index - 1], boundaries[index]);
  },
};

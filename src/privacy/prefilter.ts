import { literal, type Rule } from './rules/rule.ts';

interface Candidate {
  rule: Rule;
  pattern: RegExp;
}

const TRIGRAM_LENGTH = 3;
const TRIGRAM_COUNT = 1 << 15;
const WINDOW_LENGTH = 16 * 1024;

/** Keeps five bits of each of three characters, which folds case. A collision costs one failed match. */
const trigramAt = (bytes: Uint8Array, at: number): number =>
  (((bytes[at] as number) & 31) << 10) | (((bytes[at + 1] as number) & 31) << 5) | ((bytes[at + 2] as number) & 31);

function firstTrigram(keyword: string): number {
  if (keyword.length < TRIGRAM_LENGTH) throw new Error(`The keyword "${keyword}" is too short to be a trigger`);
  return trigramAt(Buffer.from(keyword, 'latin1'), 0);
}

/** Where the next of the marked trigrams starts, or -1. It rolls `trigramAt` along, a character at a time. */
function nextMarked(marks: Uint8Array, bytes: Uint8Array, from: number, length: number): number {
  let trigram = trigramAt(bytes, from) >> 5;
  for (let end = from + 2; end < length; end++) {
    trigram = ((trigram & 1023) << 5) | ((bytes[end] as number) & 31);
    if (marks[trigram] === 1) return end - 2;
  }
  return -1;
}

/**
 * Makes a function that picks, in one pass over a text, the rules that could find something in it.
 * A table of the keywords' first three characters is several times faster than one regular expression for them all.
 */
export function createPrefilter(rules: readonly Rule[]): (text: string) => readonly Rule[] {
  const untriggered = rules.filter(({ trigger }) => !trigger);
  const startsKeyword = new Uint8Array(TRIGRAM_COUNT);
  const candidates = new Map<number, Candidate[]>();
  for (const rule of rules) {
    for (const keyword of rule.trigger?.keywords ?? []) {
      const trigram = firstTrigram(keyword);
      const pattern = new RegExp(`${literal(keyword)}(?:${rule.trigger?.followedBy?.source ?? ''})`, 'iy');
      startsKeyword[trigram] = 1;
      candidates.set(trigram, [...(candidates.get(trigram) ?? []), { rule, pattern }]);
    }
  }

  // The low byte of each character of part of a text. Scanning a copy is several times faster than `charCodeAt`.
  const window = Buffer.alloc(WINDOW_LENGTH + TRIGRAM_LENGTH);
  return (text) => {
    let picked: readonly Rule[] = untriggered;
    // Windows overlap, so that a trigram across the edge of one is whole in the next.
    for (let start = 0; start < text.length; start += WINDOW_LENGTH - (TRIGRAM_LENGTH - 1)) {
      const length = window.write(text.slice(start, start + WINDOW_LENGTH), 'latin1');
      let at = nextMarked(startsKeyword, window, 0, length);
      for (; at >= 0; at = nextMarked(startsKeyword, window, at + 1, length)) {
        for (const { rule, pattern } of candidates.get(trigramAt(window, at)) ?? []) {
          pattern.lastIndex = start + at;
          if (!picked.includes(rule) && pattern.test(text)) picked = [...picked, rule];
        }
      }
    }
    return picked;
  };
}

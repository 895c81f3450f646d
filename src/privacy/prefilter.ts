import { literal, type Rule } from './rules/rule.ts';

interface Candidate {
  rule: Rule;
  pattern: RegExp;
}

const TRIGRAM_LENGTH = 3;
const TRIGRAM_COUNT = 1 << 15;

/** Keeps five bits of each of the last three characters, which folds case. A collision costs one failed match. */
const roll = (trigram: number, code: number): number => ((trigram << 5) | (code & 31)) & (TRIGRAM_COUNT - 1);

function firstTrigram(keyword: string): number {
  if (keyword.length < TRIGRAM_LENGTH) throw new Error(`The keyword "${keyword}" is too short to be a trigger`);
  return [...keyword.slice(0, TRIGRAM_LENGTH)].reduce((trigram, letter) => roll(trigram, letter.charCodeAt(0)), 0);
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

  return (text) => {
    let picked: readonly Rule[] = untriggered;
    let trigram = 0;
    for (let index = 0, { length } = text; index < length; index++) {
      trigram = roll(trigram, text.charCodeAt(index));
      if (startsKeyword[trigram] === 0) continue;
      for (const { rule, pattern } of candidates.get(trigram) ?? []) {
        pattern.lastIndex = index + 1 - TRIGRAM_LENGTH;
        if (!picked.includes(rule) && pattern.test(text)) picked = [...picked, rule];
      }
    }
    return picked;
  };
}

import type { Tokens } from '../../model/events.ts';
import { countOf } from '../json.ts';

/** From an API whose input count includes the cached tokens. */
export function tokensIncludingCache(input: unknown, output: unknown, read: unknown, written?: unknown): Tokens {
  const [cacheRead, cacheWrite] = [countOf(read), countOf(written)];
  return {
    input: Math.max(countOf(input) - cacheRead - cacheWrite, 0),
    output: countOf(output),
    cacheRead,
    cacheWrite,
  };
}

export const tokensBesideCache = (input: unknown, output: unknown, read: unknown, written: unknown): Tokens => ({
  input: countOf(input),
  output: countOf(output),
  cacheRead: countOf(read),
  cacheWrite: countOf(written),
});

export const totalOf = (tokens: Tokens): number => tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

/** What a running total has gained. One that fell has started again from zero. */
export function growth(before: Tokens | undefined, now: Tokens): Tokens {
  if (!before || totalOf(now) < totalOf(before)) return now;
  const gain = (kind: keyof Tokens): number => now[kind] - before[kind];
  return tokensBesideCache(gain('input'), gain('output'), gain('cacheRead'), gain('cacheWrite'));
}

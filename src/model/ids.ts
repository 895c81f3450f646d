import { hash } from 'node:crypto';

type Part = string | number | null | undefined;

/** An id that depends on its parts alone, so that every host and every rebuild gives the same one. */
export const stableId = (...parts: Part[]): string => hash('sha256', parts.join('\0')).slice(0, 20);

const scramble = (own: number, other: number): number =>
  Math.imul(own ^ (own >>> 16), 0x85ebca6b) ^ Math.imul(other ^ (other >>> 13), 0xc2b2ae35);

/** The same as a 52-bit number, for keys that are made and stored by the million. The hash is cyrb53. */
export function numericKey(...parts: Part[]): number {
  const text = parts.join('\0');
  let low = 0xdeadbeef | 0;
  let high = 0x41c6ce57;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    high = Math.imul(high ^ code, 0x5f356495);
  }
  low = scramble(low, high);
  return (scramble(high, low) & 0xfffff) * 2 ** 32 + (low >>> 0);
}

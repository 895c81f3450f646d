import { hash } from 'node:crypto';

type Part = string | number | null | undefined;

const digest = (parts: Part[]): string => hash('sha256', parts.join('\0'));

/** An id that depends on its parts alone, so that every host and every rebuild gives the same one. */
export const stableId = (...parts: Part[]): string => digest(parts).slice(0, 20);

/** The same as a 52-bit number, for keys that are stored by the million. */
export const numericKey = (...parts: Part[]): number => Number.parseInt(digest(parts).slice(0, 13), 16);

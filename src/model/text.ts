import { stripVTControlCharacters } from 'node:util';

/** Control characters other than tab and newline, and the marks that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal or an editor will only show. */
export const printable = (text: string): string => stripVTControlCharacters(text).replace(UNPRINTABLE, '');

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

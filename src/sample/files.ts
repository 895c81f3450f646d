import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export function writeText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function appendText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, text);
}

export const jsonLine = (entry: object): string => `${JSON.stringify(entry)}\n`;

export const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

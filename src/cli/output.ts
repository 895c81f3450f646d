import { once } from 'node:events';
import { printable } from '../model/text.ts';

// All that commands print goes through here, as it may hold text from a transcript or a commit.

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export const print = (...lines: string[]): Promise<void> => write(`${printable(lines.join('\n'))}\n`);

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** JSON escapes only the first 32 control characters. */
const UNESCAPED = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export function printJson(value: unknown, indent = 2): Promise<void> {
  const json = JSON.stringify(value, undefined, indent);
  return write(`${json.replace(UNESCAPED, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`);
}

/** As JSON if that was asked for, else through a view. */
export const present = <T>({ json }: { json?: boolean }, value: T, view: (value: T) => string[]): Promise<void> =>
  json ? printJson(value) : print(...view(value));

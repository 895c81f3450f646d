import { numericKey } from '../../model/ids.ts';
import { integersIn, packIntegers } from '../../model/packing.ts';
import { resolvePath } from '../../model/paths.ts';
import { distinctionOf, type Fingerprint, fingerprintLine } from '../../privacy/fingerprint.ts';
import { redact } from '../../privacy/redact.ts';
import { filesPrinted } from '../shell/printers.ts';
import type { ToolEffect } from './harness.ts';

/** What one call showed of some files. It is stored with the read position, so it holds no text. */
export interface Reading {
  /** How many calls had been made by then. */
  calls: number;
  files: number[];
  /** Fingerprints, packed. */
  lines: string;
}

/** Few readings are ever asked for, so each is worked out only when it is, or when it must be stored. */
interface Unopened {
  calls: number;
  files(): number[];
  output: string;
}

/** For how many calls a reading is remembered. */
const MEMORY = 20;
const MAX_OUTPUT = 200_000;
/** How the read tools and `nl` number lines. A list in the file itself may look like the second. */
const LINE_NUMBER = /^ *\d+(?:\t|→|\|)/gm;
const LINE_NUMBER_OR_ITEM = /^\d+[:.] (.*)/gm;

const fileKey = (redactedPath: string): number => numericKey(redactedPath);

export function filesRead(effects: ToolEffect[], cwd: string | undefined): number[] {
  const paths = effects.flatMap((effect) => {
    if (effect.kind === 'read') return [resolvePath(cwd, effect.path)];
    return effect.kind === 'shell' ? filesPrinted(effect.script, effect.cwd ? resolvePath(cwd, effect.cwd) : cwd) : [];
  });
  return paths.map((path) => fileKey(redact(path)));
}

function packedLines(output: string, seed: number): string {
  const text = output.slice(0, MAX_OUTPUT).replace(LINE_NUMBER, '').replace(LINE_NUMBER_OR_ITEM, '$&\n$1');
  const fingerprints = text
    .split('\n')
    .map((line) => fingerprintLine(line, seed))
    .filter(distinctionOf);
  return packIntegers(fingerprints);
}

/** What a session has lately read of its files. A write of a whole file is not the source of those lines. */
export class Readings {
  private unopened: Unopened[] = [];

  constructor(
    private opened: Reading[],
    private readonly seed: number,
  ) {}

  note(reading: Unopened): void {
    this.unopened.push(reading);
    while ((this.unopened[0] ?? reading).calls < reading.calls - MEMORY) this.unopened.shift();
  }

  /** Those that are still remembered after this many calls, and that show the file, or any file. */
  recent(calls: number, file?: number): Reading[] {
    const isRecent = (reading: Pick<Reading, 'calls'>): boolean => reading.calls >= calls - MEMORY;
    const shows = (files: number[]): boolean => (file === undefined ? files.length > 0 : files.includes(file));
    this.unopened = this.unopened.filter(isRecent).filter((reading) => {
      const files = reading.files();
      if (!shows(files)) return files.length > 0;
      this.opened.push({ calls: reading.calls, files, lines: packedLines(reading.output, this.seed) });
      return false;
    });
    this.opened = this.opened.filter(isRecent);
    return this.opened.filter(({ files }) => shows(files));
  }

  linesOf(path: string, calls: number): Fingerprint[] {
    return this.recent(calls, fileKey(path)).flatMap(({ lines }) => integersIn(Buffer.from(lines, 'base64')));
  }
}

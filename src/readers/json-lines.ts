import { parseObject } from './json.ts';
import { type Line, MAX_LINE_BYTES } from './lines.ts';
import type { JsonObject } from './trajectories/harness.ts';

const LINE_TOO_LONG = `the line is longer than ${MAX_LINE_BYTES / 2 ** 20} MiB`;

export interface ParsedLine {
  entries: JsonObject[];
  /** Why some or all of the line is unreadable. Never quotes it, as it may hold a secret. */
  damage?: string;
}

const MAX_SEAMS = 50;
/** A `{"` that no JSON grammar puts there: one writer began where another was cut off. */
const SEAM = /\{(?<![:,[\\]\s*\{)"|(?<=[:,[])\{"(?:type|timestamp|parentUuid|role|session_id)":/g;

/** Reads a line of JSON Lines. After a crash or a resume, a line can hold the end of one entry and all of the next. */
export function parseLine({ bytes, terminated }: Line, abridge?: (line: Buffer) => Buffer): ParsedLine {
  if (!bytes) return { entries: [], damage: LINE_TOO_LONG };
  const text = (abridge?.(bytes) ?? bytes).toString().trim();
  if (!text) return { entries: [] };
  const whole = parseObject(text);
  if (whole) return { entries: [whole] };
  let tried = 0;
  for (const { index } of terminated ? text.matchAll(SEAM) : []) {
    if (++tried > MAX_SEAMS) break;
    const second = index > 0 && parseObject(text.slice(index));
    if (!second) continue;
    const first = parseObject(text.slice(0, index));
    return first ? { entries: [first, second] } : { entries: [second], damage: 'the line starts with a torn entry' };
  }
  return { entries: [], damage: 'the line is not a JSON object' };
}

import { parseISO } from 'date-fns/parseISO';
import { type Instant, SECOND } from '../../model/time.ts';
import type { JsonObject } from '../trajectories/harness.ts';

const ABSENT = new Set(['', 'unknown', 'null', 'none']);
const DECIMAL = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
const DATE_AND_TIME = /^(\d{4}-?\d\d-?\d\d)[T ](\d\d[\d:.,]*) ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
/** Epoch seconds from 2001 on. A thousand times as much is milliseconds. */
const EPOCH_SECONDS = { min: 1e9, max: 1e10 };

function instantOf(text: string): Instant {
  const [, date, time, zone = 'Z'] = DATE_AND_TIME.exec(text) ?? [];
  if (date) return parseISO(`${date}T${time}${/^[+-]/.test(zone) ? zone : 'Z'}`).getTime();
  const seconds = [Number(text), Number(text) / SECOND].find(
    (value) => value >= EPOCH_SECONDS.min && value < EPOCH_SECONDS.max,
  );
  return Math.round((seconds ?? Number.NaN) * SECOND);
}

/** Reads a record's fields however a launcher spelt them, and notes each value that cannot be understood. */
export class Fields {
  readonly complaints: string[] = [];
  /** A record with an unreadable time is not taken: its time is part of its identity. */
  unusable = false;

  constructor(private readonly entry: JsonObject) {}

  text(name: string, value: unknown = this.entry[name]): string | null {
    if (value === null || value === undefined) return null;
    if (typeof value === 'object') return this.complain(name, value, 'is not a single value');
    const text = String(value).trim();
    return ABSENT.has(text.toLowerCase()) ? null : text;
  }

  number(name: string, min: number, max: number, value: unknown = this.entry[name]): number | null {
    const text = this.text(name, value);
    if (text === null) return null;
    if (!DECIMAL.test(text)) return this.complain(name, value, 'is not a plain number, such as 1234.5');
    const number = Number(text);
    return number >= min && number <= max ? number : this.complain(name, value, `is not between ${min} and ${max}`);
  }

  /** No offset means UTC. */
  time(name: string): Instant | null {
    const text = this.text(name);
    if (text === null) return null;
    const instant = instantOf(text);
    if (instant > 0) return instant;
    this.unusable = true;
    return this.complain(
      name,
      text,
      'is not an ISO 8601 date and time, such as 2026-01-31T09:30:00Z, so the record was skipped',
    );
  }

  list(name: string): unknown[] {
    const value = this.entry[name];
    return value === null || value === undefined ? [] : [value].flat();
  }

  complain(name: string, value: unknown, cause: string): null {
    this.complaints.push(`${name} ${JSON.stringify(value).slice(0, 60)} ${cause}`);
    return null;
  }
}

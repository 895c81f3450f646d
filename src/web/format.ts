// Times are in UTC, as on the command line, so that a shared page reads the same for everyone.

export const [MINUTE, DAY] = [60_000, 86_400_000];

const formatter = (options: Intl.DateTimeFormatOptions) => {
  const { format } = new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' });
  return (at: string | number | null | undefined): string => (at ? format(new Date(at)) : '');
};

export const dayAndMonth = formatter({ day: 'numeric', month: 'short' });
export const date = formatter({ dateStyle: 'medium' });
export const moment = formatter({ dateStyle: 'medium', timeStyle: 'short' });
export const time = formatter({ timeStyle: 'short' });

/** The start of a day that is given as 2026-01-31, or of one some days later. Undefined if it is no date. */
export const startOfDay = (day: string | undefined, later = 0): string | undefined =>
  new Date(Date.parse(`${day}T00:00Z`) + later * DAY).toJSON() ?? undefined;

export function duration(from: string | null, to: string | null): string {
  if (!from || !to) return '';
  const minutes = Math.max(Math.round((Date.parse(to) - Date.parse(from)) / MINUTE), 1);
  return minutes < 120 ? `${minutes} min` : `${count(Math.round(minutes / 60))} h`;
}

export const NONE = '–';
export const count = (value: number): string => value.toLocaleString('en-GB');
export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const decimal = (value: number | null | undefined): string => value?.toFixed(2) ?? NONE;
export const percent = (value: number | null | undefined): string =>
  typeof value === 'number' ? `${Math.round(value * 100)}%` : NONE;

/** An enum value as words. */
export const words = (value: string): string => value.toLowerCase().replaceAll('_', ' ');
export const shortSha = (sha: string): string => sha.slice(0, 7);

/** Some UUIDs start with the time, so their first group alone is often shared. */
export const shortKey = (key: string): string => /^[0-9a-f]{8}-[0-9a-f]{4}(?=-)/i.exec(key)?.[0] ?? key;

/** A hue that stays with a session from view to view. */
export const hueOf = (id: string): number =>
  [...id].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 359, 0);

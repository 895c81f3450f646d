import { printable } from '../../model/text.ts';
import type { ConfidenceLevel } from '../operations.generated.ts';

export type Cell = string | number | null | undefined | false;

export const MARKS: Record<ConfidenceLevel | 'UNKNOWN', string> = {
  PROVEN: '●',
  LIKELY: '●',
  WEAK: '○',
  AMBIGUOUS: '◐',
  UNKNOWN: '·',
};
export const LEGEND = '● credit  ○ hint  ◐ ambiguous  · unknown';

/** On one line, so that no value can pass for another row. */
export function oneLine(text: string, length = Number.POSITIVE_INFINITY): string {
  const characters = [...printable(text).replace(/\s+/g, ' ').trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

/** Aligned columns. With a header, a column that is empty in every row is left out. */
export function table(rows: Cell[][], header?: string[]): string[] {
  const body = rows.map((row) => row.map((cell) => (cell === 0 || cell ? oneLine(String(cell)) : '')));
  const all = header && body.length ? [header, ...body] : body;
  const columns = [...(all[0] ?? []).keys()].filter((column) => body.some((row) => row[column]));
  const widths = columns.map((column) => all.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  return all.map((row) =>
    columns
      .map((column, index) => (row[column] ?? '').padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const indented = (lines: string[], margin = '  '): string[] => lines.map((line) => `${margin}${line}`.trimEnd());

/** Nothing if there are no lines. */
export const section = (title: string, lines: string[]): string[] =>
  lines.length ? ['', title, ...indented(lines)] : [];

export const leftOut = ({ hasNextPage }: { hasNextPage: boolean }, what: string): string[] =>
  hasNextPage ? [`… and ${what}: raise --limit to see them.`] : [];

/** Names and values, without those that have no value. */
export const facts = (values: Record<string, Cell>): string[] =>
  table(Object.entries(values).filter(([, value]) => value === 0 || value));

export const minute = (iso: string | null | undefined): string =>
  iso ? `${iso.slice(0, 10)} ${iso.slice(11, 16)}` : '';
export const shortSha = (sha: string): string => sha.slice(0, 7);
export const decimal = (value: number | null | undefined): string => value?.toFixed(2) ?? '';
export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** The first part of a UUID finds it as well. */
export const shortKey = (key: string): string =>
  /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(key) ? key.slice(0, 13) : key;

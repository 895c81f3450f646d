import type { Claimed, Rate, Shipped } from './figures.ts';
import { percent } from './rates.ts';
import type { Vitals } from './vitals.ts';

export interface Unlanded {
  total: number;
  /** Of the latest few. */
  keys: string[];
}

export const NAMES_SHOWN = 5;

/** The line goes into the next session's context, so a name in it can hold nothing but a name. */
const plainName = (name: string): string => name.replace(/[^\p{L}\p{N}_./:@-]+/gu, '_').slice(0, 40);

function names(some: string[], total: number = some.length): string {
  const shown = some.slice(0, NAMES_SHOWN).map(plainName);
  return [...shown, ...(total > shown.length ? [`+${total - shown.length}`] : [])].join('|');
}

const decimal = (value: number): string => value.toFixed(2);

const shippedText = ({ sessions, commits, insertions, deletions }: Shipped): string =>
  `${sessions}sess/${commits}commits/+${insertions}/-${deletions}lines`;

const claimedText = ({ sessions, productive, commits }: Claimed): string =>
  [`${sessions}sess`, productive !== null && `${percent(productive)}productive`, commits && `${commits}commits`]
    .filter(Boolean)
    .join('/');

/** A figure with no data is left out, never printed as 0. */
export function vitalsLine(vitals: Vitals, unlanded: Unlanded, lowCoverage: number): string {
  const { goalsMet, shipped, coverage, claimed, plateau } = vitals;
  const rate = (found: Rate | null, format: (value: number) => string): string | null => found && format(found.value);
  const figures = {
    quality: rate(vitals.quality, decimal),
    'high-value': rate(vitals.highValue, percent),
    productive: rate(vitals.productive, percent),
    goals: goalsMet !== null && percent(goalsMet),
    mean_grade: rate(vitals.meanGrade, decimal),
    shipped: shipped && shippedText(shipped),
    plateau: plateau
      .map(({ kind, neglected }) => `${kind.toLowerCase()}${neglected.length ? `(${names(neglected)})` : ''}`)
      .join('+'),
    unattributed: vitals.unattributed,
    unlanded: names(unlanded.keys, unlanded.total),
    coverage:
      coverage !== null && coverage < lowCoverage && `${vitals.productive?.sessions ?? 0}/${vitals.sessions}sess`,
    claimed: claimed && claimedText(claimed),
  };
  const known = Object.entries(figures).flatMap(([name, text]) => (text ? [`${name}=${text}`] : []));
  return `Vitals (${vitals.days}d): ${known.join(', ') || 'no data'}`;
}

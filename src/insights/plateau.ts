import type { Thresholds } from '../config/config.ts';
import { ascending, sumOf } from '../model/collections.ts';
import { DAY, type Instant } from '../model/time.ts';
import type { Arm } from './arms.ts';
import type { Rate } from './figures.ts';
import { percent } from './rates.ts';

export interface Plateau {
  kind: 'CATEGORY_MONOTONY' | 'TS_CONVERGENCE' | 'SCORE_PLATEAU';
  summary: string;
  /** The categories or arms that are neglected. */
  neglected: string[];
}

/** The arms of the window, and those of the longer period before its end, which may have had no pull since. */
interface Usage {
  current: Arm[];
  known: Arm[];
}

const MIN_DAYS_FOR_TREND = 3;
/** A rise over the window that is no more than this is flat. */
const FLAT = 0.01;

function neglectedIn({ current, known }: Usage, limit: number): { name: string; share: number }[] {
  const total = sumOf(current, ({ pulls }) => pulls);
  return known
    .map(({ name }) => ({ name, share: (current.find((arm) => arm.name === name)?.pulls ?? 0) / total }))
    .filter(({ share }) => share < limit)
    .sort(ascending(({ name }) => name));
}

const shares = (neglected: { name: string; share: number }[]): string =>
  neglected.map(({ name, share }) => `${name} (${percent(share)})`).join(', ');

export function categoryMonotony(categories: Usage, { neglectedShare }: Thresholds): Plateau[] {
  const neglected = neglectedIn(categories, neglectedShare);
  if (!neglected.length) return [];
  const summary = `Under ${percent(neglectedShare)} of the window's sessions: ${shares(neglected)}.`;
  return [{ kind: 'CATEGORY_MONOTONY', summary, neglected: neglected.map(({ name }) => name) }];
}

export function convergence(arms: Usage, { neglectedShare, convergedVariance }: Thresholds): Plateau[] {
  const neglected = neglectedIn(arms, neglectedShare);
  const settled = arms.current.find(
    ({ name, posterior }) => posterior.variance < convergedVariance && !neglected.some((arm) => arm.name === name),
  );
  if (!settled || !neglected.length) return [];
  const variance = settled.posterior.variance.toFixed(4);
  const summary = `${settled.name} has a posterior variance of ${variance}. Under ${percent(neglectedShare)} of the pulls: ${shares(neglected)}.`;
  return [{ kind: 'TS_CONVERGENCE', summary, neglected: neglected.map(({ name }) => name) }];
}

/** By the least-squares line through each day's quality, weighed by its sessions. */
export function scorePlateau(days: { day: Instant; quality: Rate | null }[]): Plateau[] {
  const points = days.flatMap(({ day, quality }) => (quality ? [{ x: day / DAY, ...quality }] : []));
  if (points.length < MIN_DAYS_FOR_TREND) return [];
  const mean = (of: (point: (typeof points)[number]) => number): number =>
    sumOf(points, (point) => point.sessions * of(point)) / sumOf(points, ({ sessions }) => sessions);
  const middle = mean(({ x }) => x);
  const slope = mean(({ x, value }) => (x - middle) * value) / mean(({ x }) => (x - middle) ** 2);
  const change = slope * ((points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0));
  if (change > FLAT) return [];
  const trend = change < -FLAT ? `fell by ${(-change).toFixed(2)}` : 'is flat';
  return [{ kind: 'SCORE_PLATEAU', summary: `Quality ${trend} over ${points.length} graded days.`, neglected: [] }];
}

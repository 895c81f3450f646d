import { ascending, groupBy, sumOf } from '../model/collections.ts';
import type { Exclusion } from '../model/sessions.ts';
import type { ArmAttribute, ArmsQuery, PullTally } from '../store/reads/tallies.ts';
import { gradeExclusions, ratio } from './rates.ts';

export interface Range {
  low: number;
  high: number;
}

export interface Posterior {
  alpha: number;
  beta: number;
  mean: number;
  variance: number;
}

export interface Arm extends Pick<PullTally, ArmAttribute> {
  name: string;
  pulls: number;
  rewarded: number;
  coverage: number;
  exclusions: { reason: Exclusion; pulls: number }[];
  rewardSum: number;
  mean: number | null;
  posterior: Posterior;
  bounds: Range;
}

/** From a uniform prior. A reward between 0 and 1 is that part of a success. */
function posteriorOf(weight: number, sum: number): Posterior {
  const [alpha, beta] = [1 + sum, 1 + weight - sum];
  const total = alpha + beta;
  return { alpha, beta, mean: alpha / total, variance: (alpha * beta) / (total * total * (total + 1)) };
}

function armOf(tallies: PullTally[], { by }: ArmsQuery): Arm {
  const attributes = by.map((attribute) => [attribute, tallies[0]?.[attribute] ?? null]);
  const counted = tallies.filter(({ exclusions }) => !exclusions.length);
  const [pulls, rewarded] = [tallies, counted].map((some) => sumOf(some, (tally) => tally.pulls)) as [number, number];
  const [all, weight] = [tallies, counted].map((some) => sumOf(some, (tally) => tally.weight)) as [number, number];
  const sum = sumOf(counted, (tally) => tally.sum);
  const reasons = groupBy(
    tallies.flatMap(({ exclusions, pulls }) => exclusions.map((reason) => ({ reason, pulls }))),
    ({ reason }) => reason,
  );
  return {
    ...Object.fromEntries(attributes),
    name: attributes.map(([, value]) => value ?? '?').join('/') || 'all',
    pulls,
    rewarded,
    coverage: rewarded / pulls,
    exclusions: [...reasons]
      .map(([reason, some]) => ({ reason, pulls: sumOf(some, (one) => one.pulls) }))
      .sort(ascending(({ reason }) => reason)),
    rewardSum: sum,
    mean: ratio(sum, weight),
    posterior: posteriorOf(weight, sum),
    bounds: { low: sum / all, high: Math.min((sum + all - weight) / all, 1) },
  };
}

/** The best first. */
export function armsOf(tallies: PullTally[], query: ArmsQuery): Arm[] {
  const judged =
    query.dimension === null
      ? tallies
      : tallies.map((tally) => ({ ...tally, exclusions: gradeExclusions(tally.exclusions, tally.state) }));
  const groups = groupBy(judged, (tally) => JSON.stringify(query.by.map((attribute) => tally[attribute])));
  return [...groups.values()]
    .map((group) => armOf(group, query))
    .sort(
      ascending(
        ({ mean, posterior }) => (mean === null ? 1 : -posterior.mean),
        ({ name }) => name,
      ),
    );
}

import { ascending, distinct, groupBy, sumOf } from '../../src/model/collections.ts';
import { checkpointTrailers } from '../../src/model/messages.ts';
import type { Edge, Inference } from './infer.ts';

/** A commit whose sessions are known, with the credit that was inferred for it. A bot's commit has no session. */
export interface Trial {
  sha: string;
  subject: string;
  linked: string[];
  edges: (Edge & { agrees: boolean })[];
}

const DEPENDENCY_BOT = /^(?:dependabot|renovate)\[bot\]/;
/** Early versions of Entire put the date before the harness's id. */
const DATE_PREFIX = /^\d{4}-\d\d-\d\d-(?=[0-9a-f]{8}-)/;
const CONFIDENCE_FLOORS = [0.99, 0.95, 0.9, 0.8, 0.7, 0];

/** Merges are left out, and so is credit for merging: a checkpoint speaks of neither. */
export function trialsOf({ commits, withheld, transcribed }: Inference): Trial[] {
  const links = groupBy(withheld, ({ checkpoint }) => checkpoint);
  return commits.flatMap(({ sha, subject, message, authorName, parents, sessions }) => {
    const checkpoints = checkpointTrailers(message);
    const linked = distinct(
      checkpoints.flatMap((id) => links.get(id) ?? []).map(({ sessionKey }) => sessionKey.replace(DATE_PREFIX, '')),
    );
    const byBot = !checkpoints.length && DEPENDENCY_BOT.test(authorName);
    if (parents.length > 1 || !(byBot || checkpoints.some((id) => transcribed.has(id)))) return [];
    const edges = sessions.edges
      .filter(({ roles }) => String(roles) !== 'MERGED')
      .map((edge) => ({ ...edge, agrees: linked.includes(edge.node.key) }));
    return [{ sha, subject, linked, edges }];
  });
}

const isLabelled = ({ linked }: Trial): boolean => linked.length > 0;
const isAnswered = ({ edges }: Trial): boolean => edges.length > 0;
const isFound = ({ edges }: Trial): boolean => edges.some(({ agrees }) => agrees);
const labelledEdges = (trials: Trial[]): Trial['edges'] => trials.filter(isLabelled).flatMap(({ edges }) => edges);
const agreeing = (edges: Trial['edges']): number => edges.filter(({ agrees }) => agrees).length;
const percent = (part: number, whole: number): string => (whole ? `${((100 * part) / whole).toFixed(2)}%` : '-');

export const isMiss = (trial: Trial): boolean => !isFound(trial) && (isLabelled(trial) || isAnswered(trial));

export const creditedBots = (trials: Trial[]): number =>
  trials.filter((trial) => !isLabelled(trial) && isAnswered(trial)).length;

export const HEADLINE = ['CLONE', 'COMMITS', 'FOUND', 'RIGHT', 'EDGES', 'BOTS'];

export function headline(name: string, trials: Trial[]): string[] {
  const labelled = trials.filter(isLabelled);
  const found = labelled.filter(isFound).length;
  const edges = labelledEdges(trials);
  return [
    name,
    String(labelled.length),
    percent(found, labelled.length),
    percent(found, labelled.filter(isAnswered).length),
    percent(agreeing(edges), edges.length),
    `${creditedBots(trials)} of ${trials.length - labelled.length}`,
  ];
}

export const AGREEMENT = ['EDGES', 'AGREE', 'RATE', 'MEAN CONFIDENCE'];

function agreementBy(trials: Trial[], nameOf: (edge: Edge) => string): string[][] {
  return [...groupBy(labelledEdges(trials), nameOf)]
    .sort(ascending(([name]) => name))
    .map(([name, edges]) => [
      name,
      String(edges.length),
      String(agreeing(edges)),
      percent(agreeing(edges), edges.length),
      (sumOf(edges, ({ confidence }) => confidence) / edges.length).toFixed(3),
    ]);
}

export const byMethod = (trials: Trial[]): string[][] => agreementBy(trials, ({ method }) => method);

export const byConfidence = (trials: Trial[]): string[][] =>
  agreementBy(trials, ({ confidence }) => `from ${CONFIDENCE_FLOORS.find((floor) => confidence >= floor)?.toFixed(2)}`);

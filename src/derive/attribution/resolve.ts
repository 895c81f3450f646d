import {
  type Edge,
  type Evidence,
  isCredit,
  Level,
  type LineOwner,
  METHODS,
  type Role,
} from '../../model/attribution.ts';
import { ascending, distinct, groupBy, indexBy, sumOf } from '../../model/collections.ts';
import { type Case, idsOf, type Lead, type RootedEdit } from './case.ts';
import { matchLines } from './lines.ts';
import { checkpoint } from './methods/checkpoint.ts';
import { commandByMessage, commandByTime } from './methods/commit-command.ts';
import { commitOutput } from './methods/commit-output.ts';
import { editContent } from './methods/edit-content.ts';
import { editPath } from './methods/edit-path.ts';
import { manual } from './methods/manual.ts';
import { mergeCommand } from './methods/merge-command.ts';
import { recordClaim } from './methods/record-claim.ts';
import { rewriteByMessage, rewriteByTime, rewriteOfCommit, squashByMessage } from './methods/rewrite.ts';
import { timeWindow } from './methods/time-window.ts';
import { trailer } from './methods/trailer.ts';
import { authorsOf, emptyPortion, lineOwnersOf, type Portion, portionsOf } from './shares.ts';

export interface Resolution {
  edges: Edge[];
  lineOwners: [path: string, owners: LineOwner[]][];
  /** The lines that sessions shipped: all of them if one made the commit, else those that they wrote. */
  shipped: { insertions: number; deletions: number };
}

/** Their commits are their own, whoever picks them up or makes the same change. */
const DEPENDENCY_BOT = /^(?:dependabot|renovate|greenkeeper|depfu|snyk|pre-commit-ci)[\w-]*(?:\[bot\]| bot|-bot)$/i;
const ROLES: Role[] = ['COMMITTED', 'WROTE', 'MERGED'];
const MAX_EVIDENCE = 12;
const MAX_LISTED_FILES = 1000;

const firstOf = (subject: Case, ...methods: ((subject: Case) => Lead[])[]): Lead[] =>
  methods.reduce((leads: Lead[], method) => (leads.length ? leads : method(subject)), []);

/** Leads from commands that need no folder to be tied first, and so can tie one. */
export const certainMakers = (subject: Case): Lead[] =>
  [...firstOf(subject, commitOutput, commandByMessage), ...rewriteByMessage(subject)].filter(isCredit);

/** One lead for each session, at the level that the commit and the session allow. */
function admit({ commit, corrections }: Case, leads: Lead[]): Lead[] {
  const rejected = new Set(corrections.filter(({ verdict }) => verdict === 'REJECT').map(({ actor }) => actor.id));
  const byBot = DEPENDENCY_BOT.test(commit.authorName);
  return leads.flatMap((lead) => {
    const { actor, method, roles } = lead;
    const floor = actor.contested
      ? Level.AMBIGUOUS
      : byBot && method !== 'MANUAL' && !roles.includes('MERGED')
        ? Level.WEAK
        : Level.PROVEN;
    const level = Math.max(lead.level, floor) as Level;
    const confidence = (level > lead.level && !actor.contested ? 0.1 : lead.confidence) / actor.sessionIds.length;
    const summary = actor.subagent ? `Through subagent ${actor.subagent}: ${lead.summary}` : lead.summary;
    return actor.sessionIds
      .filter((id) => !rejected.has(id))
      .map((id) => ({ ...lead, actor: { ...actor, id }, level, confidence, summary }));
  });
}

const strongestFirst = ascending<Lead>(
  (lead) => Number(!isCredit(lead)),
  // What a contested trajectory shows says more than a hint does.
  (lead) => Number(!isCredit(lead) && !lead.roles.length),
  ({ method }) => METHODS.indexOf(method),
  ({ confidence }) => -confidence,
  ({ summary }) => summary,
);

function edgeOf({ commit }: Case, leads: Lead[], portion: Portion, anyCredit: boolean): Edge[] {
  const [first] = leads.sort(strongestFirst);
  if (!first) return [];
  const backing = isCredit(first) ? leads.filter(isCredit) : [first];
  const roles = ROLES.filter((role) => backing.some((lead) => lead.roles.includes(role)));
  const evidence = [...indexBy(leads, ({ summary }) => summary).values()].map(
    ({ method, summary, call }): Evidence => ({ method, summary, ...(call && { call }) }),
  );
  const authored = commit.parents.length < 2 && String(roles) !== 'MERGED';
  const written = new Set(portion.files.map(({ path }) => path));
  const wholeCommit =
    authored &&
    !leads.every(({ method }) => method.startsWith('EDIT_')) &&
    (String(roles) !== 'WROTE' || !written.size);
  const rest = wholeCommit ? commit.files.filter(({ path }) => !written.has(path)).slice(0, MAX_LISTED_FILES) : [];
  const claimed = leads.some(({ method }) => method === 'CHECKPOINT');
  return [
    {
      sha: commit.sha,
      sessionId: first.actor.id,
      authoredAt: commit.authoredAt,
      method: first.method,
      level: Math.min(...backing.map(({ level }) => level)) as Level,
      confidence: Math.round(Math.max(...backing.map(({ confidence }) => confidence)) * 100) / 100,
      evidence: evidence.slice(0, MAX_EVIDENCE),
      roles,
      authored,
      ...portion,
      files: [...portion.files, ...rest.map(({ path }) => ({ path, insertions: 0, deletions: 0, units: 0 }))],
      verdict: !claimed ? null : isCredit(first) ? 'CONFIRMED' : anyCredit ? 'REFUTED' : 'UNVERIFIABLE',
    },
  ];
}

/**
 * Two attempts at one task make much the same patch, so that the later looks like a squash of the earlier. These are
 * the sessions that have nothing but that likeness, as others wrote every line again.
 */
function rivalAttempts({ commit, sources }: Case, leads: Lead[], portions: Map<string, Portion>): string[] {
  const rewritten = sources.some((source) => source.commit.authoredAt === commit.authoredAt);
  if (rewritten || !leads.some(({ method }) => method === 'EDIT_CONTENT')) return [];
  const heirs = sources.flatMap(({ edges }) => edges.filter(({ work }) => work.length).map((edge) => edge.sessionId));
  return heirs.filter(
    (id) => !portions.get(id)?.share && leads.every(({ actor, method }) => actor.id !== id || method === 'REWRITE'),
  );
}

/** Runs every method on a commit, and owns what is between them: precedence, corrections, hints and shares. */
export function resolveCommit(subject: Case): Resolution {
  const { commit, places, corrections } = subject;
  const making = firstOf(subject, commitOutput, commandByMessage, commandByTime);
  const origins = [
    ...firstOf(subject, rewriteByMessage, rewriteByTime),
    ...squashByMessage(subject),
    ...rewriteOfCommit(subject),
  ];
  const direct = admit(subject, [
    ...manual(subject),
    ...making,
    ...trailer(subject),
    ...mergeCommand(subject),
    ...origins,
  ]);
  const makers = direct.filter(
    (lead) => isCredit(lead) && (lead.roles.includes('COMMITTED') || lead.method === 'MANUAL'),
  );

  const linked = new Set(idsOf(direct.filter((lead) => isCredit(lead) && lead.method !== 'MERGE_COMMAND')));
  const eligible = ({ root, actor }: RootedEdit): boolean =>
    places.repositoriesFor(root, actor.id, actor.origin).some((id) => commit.repositoryIds.includes(id)) &&
    !corrections.some((correction) => correction.verdict === 'REJECT' && correction.actor.id === actor.id);
  const matches = matchLines(subject, eligible, { committedIn: distinct(makers.map(({ cwd }) => cwd)), linked });
  const leads = [
    ...direct,
    ...admit(subject, [
      ...editContent(subject, matches, linked),
      ...editPath(subject, matches),
      ...checkpoint(subject),
    ]),
  ];
  const credited = new Set(idsOf(leads.filter((lead) => isCredit(lead) && lead.method !== 'MERGE_COMMAND')));
  const anyCredit = leads.some(isCredit);
  if (!anyCredit) leads.push(...admit(subject, [...recordClaim(subject), ...timeWindow(subject)]));

  const portions = portionsOf(subject, matches, credited, makers);
  const outdone = making.length ? rivalAttempts(subject, leads, portions) : [];
  const edges = [...groupBy(leads, ({ actor }) => actor.id)].flatMap(([id, own]) =>
    outdone.includes(id) ? [] : edgeOf(subject, own, portions.get(id) ?? emptyPortion(), anyCredit),
  );
  const parts: Resolution['shipped'][] = authorsOf(subject, makers).length ? commit.files : [...portions.values()];
  return {
    edges: edges.sort(ascending(({ sessionId }) => sessionId)),
    lineOwners: lineOwnersOf(matches, credited),
    shipped: { insertions: sumOf(parts, (part) => part.insertions), deletions: sumOf(parts, (part) => part.deletions) },
  };
}

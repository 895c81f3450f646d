import type {
  ConversationQuery,
  DeliveredFragment,
  FinishMutation,
  ShowSessionQuery,
} from '../operations.generated.ts';
import { decimal, facts, indented, MARKS, minute, oneLine, section, shortSha, table } from './text.ts';

type Session = NonNullable<ShowSessionQuery['session']>;
type Finished = NonNullable<FinishMutation['sessionFinish']['session']>;
export type Step = NonNullable<ConversationQuery['session']>['conversation']['nodes'][number];

const rewardOf = ({ reward }: Finished): string =>
  reward.value === null ? `none (${reward.exclusions.join(', ')})` : decimal(reward.value);

const changed = ({ insertions, deletions }: { insertions: number; deletions: number }): string =>
  `+${insertions}/-${deletions}`;

function deliverablesView({ commits, hints, files, pullRequests, issues, droppedClaims }: DeliveredFragment): string[] {
  const actions = (kind: string, done: typeof issues) =>
    done.map(({ action, number, url }) => [action, `${kind} ${number ?? ''}`, url]);
  return [
    ...section(
      'Commits',
      table(
        commits.edges.map((edge) => [
          MARKS[edge.level],
          shortSha(edge.node.sha),
          edge.method,
          changed(edge),
          edge.node.subject,
        ]),
      ),
    ),
    ...section(
      'Hints, which earn nothing',
      table(hints.edges.map(({ level, method, node }) => [MARKS[level], shortSha(node.sha), method, node.subject])),
    ),
    ...section(
      'Files',
      table(files.edges.map((edge) => [edge.node.path, edge.committed ? changed(edge) : 'not committed'])),
    ),
    ...section(
      'Pull requests and issues',
      table([...actions('pull request', pullRequests), ...actions('issue', issues)]),
    ),
    ...section(
      'Dropped claims',
      table(droppedClaims.map(({ sha, verdict, reason }) => [shortSha(sha), verdict, reason])),
    ),
  ];
}

const findingsView = ({ findings }: Finished): string[] =>
  section(
    'Findings',
    table(findings.filter(({ kind }) => kind !== 'UNSUPPORTED_CLAIM').map(({ kind, summary }) => [kind, summary])),
  );

export function finishedView(session: Finished, more: Record<string, string | null | undefined> = {}): string[] {
  const { key, id, binding, outcome, deliverables } = session;
  return [
    ...facts({ session: key, id, ...more, binding, outcome, reward: rewardOf(session), digest: deliverables.digest }),
    ...deliverablesView(deliverables),
    ...findingsView(session),
  ];
}

export function sessionView(session: Session): string[] {
  const { harness, harnessKey, model, category, startedAt, endedAt, usage, grades } = session;
  return finishedView(session, {
    harness: [harness, harnessKey !== session.key && harnessKey].filter(Boolean).join(' '),
    model,
    category,
    ran: startedAt && `${minute(startedAt)} to ${minute(endedAt)} UTC`,
    directory: session.workingDirectory,
    branch: session.branch,
    journal: session.journalPath,
    parent: session.parent?.key,
    subagents: session.subagents.nodes.map(({ key }) => key).join(', '),
    tokens:
      usage && `${usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens} in, ${usage.outputTokens} out`,
    grades: grades
      .map(({ dimension, score, state }) => `${dimension} ${decimal(score)} (${state.toLowerCase()})`)
      .join(', '),
  });
}

/** Its text is set off by a margin, so that it cannot pass for a heading. */
export function stepView(step: Step): string[] {
  const time = step.at?.slice(11, 19) ?? '';
  const quoted = (text: string | null, margin: string): string[] => indented(text?.trimEnd().split('\n') ?? [], margin);
  if (step.__typename === 'Message') return ['', `${time} ${step.kind.toLowerCase()}`, ...quoted(step.text, '  │ ')];
  const result = step.succeeded === null ? ' (no result)' : step.succeeded ? '' : ' (failed)';
  return [
    '',
    `${time} call #${step.number} ${oneLine(step.name)}${result}`,
    ...quoted(step.input, '  > '),
    ...quoted(step.output, '  < '),
  ];
}

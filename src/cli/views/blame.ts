import type {
  CommitLineFragment,
  FileHistoryQuery,
  FileLinesQuery,
  PullRequestBlameQuery,
  SessionLineFragment,
} from '../operations.generated.ts';
import {
  type Cell,
  decimal,
  facts,
  indented,
  LEGEND,
  leftOut,
  MARKS,
  minute,
  oneLine,
  section,
  shortKey,
  shortSha,
  table,
} from './text.ts';

type History = NonNullable<FileHistoryQuery['file']>;
type Lines = NonNullable<FileLinesQuery['file']>;
type Range = Lines['blame'][number];
type PullRequest = NonNullable<PullRequestBlameQuery['repositories']['nodes'][number]['pullRequest']>;

const HEADER = [
  '',
  'DATE (UTC)',
  'COMMIT',
  'SESSION',
  'CATEGORY',
  'MODEL',
  'GRADE',
  'METHOD',
  'SUBJECT',
  'JOURNAL OR PROMPT',
];
const SHOWN = { subject: 60, prompt: 60, wholePrompt: 600 };

const gradeOf = ({ grade }: SessionLineFragment): Cell =>
  grade && `${decimal(grade.score)}${grade.state === 'CLEAN' ? '' : ` ${grade.state.toLowerCase()}`}`;

const sessionCells = (session: SessionLineFragment): Cell[] => [
  shortKey(session.key),
  session.category,
  session.model,
  gradeOf(session),
];

/** Where there is no journal, the prompt stands in. */
const noteOf = ({ journalPath, prompt }: SessionLineFragment): Cell =>
  journalPath ?? (prompt && `"${oneLine(prompt, SHOWN.prompt)}"`);

function subjectOf({ subject, onDefaultBranch, supersededBy, revertedBy }: CommitLineFragment): string {
  const standing = supersededBy
    ? `now ${shortSha(supersededBy.sha)}`
    : revertedBy
      ? 'reverted'
      : onDefaultBranch
        ? ''
        : 'branch';
  return `${standing && `[${standing}] `}${oneLine(subject, SHOWN.subject)}`;
}

function commitRows(commit: CommitLineFragment): Cell[][] {
  const [date, sha, subject] = [minute(commit.authoredAt), shortSha(commit.sha), subjectOf(commit)];
  const rows = commit.sessions.edges.map(({ level, method, node }, index): Cell[] => [
    MARKS[level],
    !index && date,
    !index && sha,
    ...sessionCells(node),
    method,
    !index && subject,
    noteOf(node),
  ]);
  return rows.length ? rows : [[MARKS.UNKNOWN, date, sha, '', '', '', '', '', subject, '']];
}

const commitTable = ({ nodes, pageInfo }: History['commits']): string[] => [
  ...table(nodes.flatMap(commitRows), HEADER),
  ...leftOut(pageInfo, 'earlier commits'),
];

export function historyView({ path, repository, commits, uncommitted }: History): string[] {
  const edits = uncommitted.edges.map(({ level, at, node, method }) => [
    MARKS[level],
    minute(at),
    ...sessionCells(node),
    method,
    noteOf(node),
  ]);
  return [
    oneLine(`${path} in ${repository.name}`),
    '',
    ...(commits.nodes.length ? commitTable(commits) : ['No commit has changed it.']),
    ...(edits.length ? ['', 'Edits that no commit shows', ...table(edits)] : []),
    ...leftOut(uncommitted.pageInfo, 'earlier edits'),
    '',
    LEGEND,
  ];
}

export function commitView(commit: CommitLineFragment): string[] {
  const evidence = commit.sessions.edges.flatMap(({ node, level, confidence, roles, share, evidence }) =>
    section(
      oneLine(
        `${node.key}: ${[level, ...roles].join(', ')}, confidence ${decimal(confidence)}, share ${decimal(share)}`,
      ),
      evidence.map(({ summary }) => oneLine(summary)),
    ),
  );
  return [...table(commitRows(commit), HEADER), ...evidence, '', LEGEND];
}

export function pullRequestView({ number, participants, commits }: PullRequest): string[] {
  const actions = participants.map(({ session, actions }) => [
    actions.join(', '),
    ...sessionCells(session),
    noteOf(session),
  ]);
  return [
    `Pull request #${number}`,
    ...section('Sessions that acted on it', table(actions)),
    '',
    ...commitTable(commits),
    '',
    LEGEND,
  ];
}

/** The writer, or else whoever is nearest, marked as not being shown to be the writer. */
function standingOf({ session, fallback }: Range): { mark: string; session?: SessionLineFragment; as: string } {
  if (session) return { mark: MARKS.PROVEN, session, as: '' };
  if (!fallback) return { mark: MARKS.UNKNOWN, as: '' };
  const credited = fallback.level === 'PROVEN' || fallback.level === 'LIKELY';
  return {
    mark: MARKS[credited ? 'WEAK' : fallback.level],
    session: fallback.node,
    as: credited ? 'committer' : 'hint',
  };
}

const callOf = ({ toolCall }: Range): string => (toolCall ? `${toolCall.name} #${toolCall.number}` : '');

export function linesView({ blame }: Lines): string[] {
  const labels = table(
    blame.map((range) => {
      const { mark, session, as } = standingOf(range);
      return [
        mark,
        shortSha(range.commit.sha),
        session && shortKey(session.key),
        session?.model,
        as ? `(${as})` : callOf(range),
      ];
    }),
  );
  const width = labels.reduce((widest, label) => Math.max(widest, label.length), 0);
  const digits = String(blame.at(-1)?.endLine).length;
  const lines = blame.flatMap(({ startLine, endLine, lines }, index) =>
    Array.from({ length: endLine - startLine + 1 }, (_, offset) =>
      `${labels[index]?.padEnd(width)}  ${String(startLine + offset).padStart(digits)} │ ${lines?.[offset] ?? ''}`.trimEnd(),
    ),
  );
  const sessions = new Map(
    blame.flatMap((range) => standingOf(range).session ?? []).map((session) => [session.id, session]),
  );
  const notes = [...sessions.values()].map((session) => [
    ...sessionCells(session),
    session.prompt && `"${oneLine(session.prompt, 2 * SHOWN.prompt)}"`,
    session.journalPath,
  ]);
  return [
    ...lines,
    ...section('Sessions', table(notes)),
    '',
    '● wrote the line  ○ made the commit, or a hint  ◐ ambiguous  · unknown',
  ];
}

/** `line` is its number as it was asked for, which uncommitted edits may have shifted. */
export function lineView({ path, blame }: Lines, line: number): string[] {
  return blame.flatMap((range) => {
    const { commit, toolCall, attribution, fallback, prompt } = range;
    const { mark, session, as } = standingOf(range);
    const link = attribution ?? fallback;
    const who = session && [session.key, session.category, session.model].filter(Boolean).join('  ');
    const details = facts({
      'at HEAD': range.startLine !== line && `line ${range.startLine}`,
      commit: `${shortSha(commit.sha)}  ${minute(commit.authoredAt)}  ${commit.subject}`,
      writer: range.session ? who : 'unknown',
      ...(as && { [as]: who }),
      method: link && `${link.method}, ${link.level}, confidence ${decimal(link.confidence)}`,
      grade: session && gradeOf(session),
      'tool call': toolCall && `${callOf(range)} at ${minute(toolCall.at)}`,
      prompt: prompt && `"${oneLine(prompt, SHOWN.wholePrompt)}"`,
      journal: session?.journalPath,
      replay: toolCall?.session && `receipts show ${toolCall.session.id} --call ${toolCall.number}`,
    });
    return [`${mark} ${oneLine(path)}:${line}  ${range.lines?.[0]?.trim() ?? ''}`, ...indented(details)];
  });
}

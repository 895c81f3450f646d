import type { Finding, ForgeAction, Outcome } from '../model/sessions.ts';
import { printable } from '../model/text.ts';
import { type Instant, isoSeconds } from '../model/time.ts';

interface Lines {
  insertions: number;
  deletions: number;
}

export interface Card {
  id: string;
  key: string;
  harness: string | null;
  model: string | null;
  outcome: Outcome;
  heads: { repository: string; sha: string }[];
  commits: (Lines & { sha: string; subject: string; method: string })[];
  files: (Lines & { path: string; committed: boolean })[];
  actions: ForgeAction[];
  findings: Finding[];
  digest: string;
  at: Instant;
}

/** On one line, with nothing that Markdown or HTML would act on. */
const escaped = (text: string): string =>
  printable(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/)/gu, '\\$&');

const lines = ({ insertions, deletions }: Lines): string => `+${insertions}/-${deletions}`;

const section = (title: string, items: string[]): string[] => [
  `## ${title}`,
  items.map((item) => `- ${item}`).join('\n') || 'None.',
];

/** The last line marks the card's end, and whose it is: keys can collide. */
export function reportCard(card: Card): string {
  const heads = card.heads.map(({ repository, sha }) => `\`${sha.slice(0, 12)}\` (${escaped(repository)})`);
  const facts = [
    `Harness: ${escaped(card.harness ?? 'unknown')}`,
    `Model: ${escaped(card.model ?? 'unknown')}`,
    `Outcome: ${card.outcome}`,
    `Git HEAD: ${heads.join(', ') || 'unknown'}`,
    `True at ${isoSeconds(card.at)} for digest \`${card.digest}\``,
  ];
  const actions = card.actions.map(({ kind, verb, number }) =>
    `${verb}: ${kind.replace('_', ' ')} ${number ?? ''}`.trim(),
  );
  const blocks = [
    `# Session report — ${escaped(card.key)}`,
    facts.map((fact) => `- ${fact}`).join('\n'),
    ...section(
      'Credited commits',
      card.commits.map(
        (commit) => `\`${commit.sha.slice(0, 9)}\` ${escaped(commit.subject)} (${lines(commit)}, ${commit.method})`,
      ),
    ),
    ...section(
      'Files changed',
      card.files.map((file) => `${escaped(file.path)} (${file.committed ? lines(file) : 'not committed'})`),
    ),
    ...(actions.length ? section('Pull requests and issues', actions) : []),
    ...section(
      'Findings',
      card.findings.map(({ kind, summary }) => `${kind}: ${escaped(summary)}`),
    ),
    `<!-- end of report ${card.id} -->`,
  ];
  return `${blocks.join('\n\n')}\n`;
}

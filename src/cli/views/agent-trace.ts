import { hash } from 'node:crypto';
import { ascending, groupBy } from '../../model/collections.ts';
import type { TraceQuery } from '../operations.generated.ts';

type Commit = TraceQuery['commits']['nodes'][number];
type Edge = Commit['sessions']['edges'][number];

const SPECIFICATION = '0.1.0';
const NAMESPACE = 'session-receipts';
const MAX_MODEL_ID = 250;
const PROVIDERS: [provider: string, names: RegExp][] = [
  ['anthropic', /^claude-/],
  ['openai', /^(?:gpt-|codex-|o\d)/],
  ['google', /^gemini-/],
];

/** A version 8 UUID made from the SHA, so that a second export replaces the first. */
const idOf = (sha: string): string =>
  hash('sha256', `${NAMESPACE} ${sha}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');

/** The specification asks for `provider/model`. A name whose provider is not known stays as it is. */
function modelIdOf(model: string): string {
  const provider = PROVIDERS.find(([, names]) => names.test(model))?.[0];
  return (provider ? `${provider}/${model}` : model).slice(0, MAX_MODEL_ID);
}

const urlOf = ({ node }: Edge): string => `urn:${NAMESPACE}:${node.id}`;

function conversationsOf(edge: Edge): { path: string; conversation: object }[] {
  const contributor = { type: 'ai', model_id: edge.node.model ? modelIdOf(edge.node.model) : undefined };
  return [...groupBy(edge.lines, ({ path }) => path)].map(([path, lines]) => {
    const ranges = lines.map(({ startLine, endLine }) => ({ start_line: startLine, end_line: endLine }));
    return { path, conversation: { url: urlOf(edge), contributor, ranges } };
  });
}

function creditOf(edge: Edge): object {
  const { method, level, confidence, roles, share, node } = edge;
  return { url: urlOf(edge), key: node.key, harness: node.harness, method, level, confidence, roles, share };
}

/** A commit as an Agent Trace record. Undefined if no session is shown to have written a line of it. */
export function traceRecord({ sha, committedAt, sessions: { edges } }: Commit): object | undefined {
  const files = [...groupBy(edges.flatMap(conversationsOf), ({ path }) => path)]
    .sort(ascending(([path]) => path))
    .map(([path, written]) => ({ path, conversations: written.map(({ conversation }) => conversation) }));
  if (!files.length) return undefined;
  return {
    version: SPECIFICATION,
    id: idOf(sha),
    timestamp: committedAt,
    vcs: { type: 'git', revision: sha },
    tool: { name: NAMESPACE, version: VERSION },
    files,
    metadata: { [NAMESPACE]: { sessions: edges.map(creditOf) } },
  };
}

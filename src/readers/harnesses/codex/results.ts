import { idOf, isObject, isString, objectOf, parseObject, textsOf } from '../../json.ts';
import type { JsonObject, ToolResult } from '../../trajectories/harness.ts';

type Outcome = Omit<ToolResult, 'id'>;

export const processHandle = (id: string | undefined): string | undefined => id && `process ${id}`;
export const cellHandle = (id: string | undefined): string | undefined => id && `cell ${id}`;

const HEADER_START = /^(?:Command: |Chunk ID: |Wall time|Exit code: |Process |Script )/;
const HEADER_END = /^Output:$\n?/m;
const STATUS =
  /^(?:(?:Process exited with code|Exit code:) (-?\d+)|Process running with session ID (\S+)|Script running with cell ID (\S+)|Script (failed|terminated))/m;
/** A call that could not run is answered with a bare sentence. */
const REFUSAL = /^[^\n{["]{0,60}\b(?:failed|rejected|aborted|denied|error|invalid|unsupported)\b/i;

/** `{output, metadata: {exit_code}}`, or what a script prints of a command's result. */
function structuredOutcome(fields: JsonObject): Outcome | undefined {
  const streams = [fields.output, fields.stdout, fields.stderr].filter(isString);
  if (!streams.length) return undefined;
  const output = streams.filter(Boolean).join('\n');
  const exitCode = objectOf(fields.metadata).exit_code ?? fields.exit_code ?? fields.exitCode;
  if (typeof exitCode === 'number') return { output, ok: exitCode === 0 };
  const handle = processHandle(idOf(fields.session_id));
  return { output, ok: handle ? null : fields.success !== false, handle };
}

function textOutcome(text: string): Outcome {
  const fields = parseObject(text);
  if (fields) return structuredOutcome(fields) ?? { output: text, ok: true };
  if (!HEADER_START.test(text)) return { output: text, ok: true };
  // Only the header counts: the output below it may quote another command's.
  const end = HEADER_END.exec(text);
  const [status, exitCode = 0, process, cell, failure] = STATUS.exec(text.slice(0, end?.index)) ?? [];
  const handle = processHandle(process) ?? cellHandle(cell);
  const ok = handle ? null : !failure && Number(exitCode) === 0;
  const body = end ? text.slice(end.index + end[0].length) : text;
  return { output: ok === false && end ? `${status}\n${body}` : body, ok, handle };
}

/** How a call went, from its output in any of the shapes that Codex has used. */
export function outcomeOf(output: unknown): Outcome {
  const structured = isObject(output) && structuredOutcome(output);
  if (structured) return structured;
  const texts = textsOf(objectOf(output).content ?? output);
  if (REFUSAL.test(texts[0] ?? '') && !HEADER_START.test(texts[0] ?? ''))
    return { output: texts.join('\n'), ok: false };
  const parts = texts.map(textOutcome);
  const handle = parts.find((part) => part.handle)?.handle;
  return {
    output: parts.flatMap((part) => part.output || []).join('\n'),
    ok: handle ? null : parts.every((part) => part.ok),
    handle,
  };
}

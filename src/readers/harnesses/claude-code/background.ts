import type { Instant } from '../../../model/time.ts';
import { idOf, objectOf, stringOf } from '../../json.ts';
import type { JsonObject, ToolResult, TrajectoryWriter } from '../../trajectories/harness.ts';
import { notePoll, type Poll, takePoll } from '../polls.ts';

/** Commands that run in the background, each under the handle of its task id. */
export interface Background {
  polls: Poll[];
  /** A notification holds no output. Its command stays open for the rest of the turn, in which the agent may read it. */
  notified: { handle: string; ok: boolean; at: Instant | undefined }[];
}

const STARTED = /^Command [^\n]{0,200}?background[^\n]{0,80}? ID: ([\w-]+)/;
const OUTPUT_FILE = /[\\/]tasks[\\/]([\w-]+)\.output$/;
const STATUS = /<status>(\w+)<\/status>/;
const EXIT_CODE = /<exit_code>(-?\d+)<|\(exit code (-?\d+)\)<\/summary>/;

/** Null while the task runs, and where the text does not say. */
function outcomeOf(text: string): boolean | null {
  const status = STATUS.exec(text)?.[1];
  if (!status || status === 'running' || status === 'pending') return null;
  const exit = EXIT_CODE.exec(text);
  return status === 'completed' && Number(exit?.[1] ?? exit?.[2] ?? 0) === 0;
}

/** The handle of the task that a result says was started. */
export const startedTask = (output: string, report: JsonObject): string | undefined =>
  idOf(report.backgroundTaskId) ?? STARTED.exec(output)?.[1];

export function noteCall({ polls }: Background, writer: TrajectoryWriter, { id, name, input }: JsonObject): void {
  const fields = objectOf(input);
  if (name === 'Read') notePoll(polls, writer, idOf(id), OUTPUT_FILE.exec(stringOf(fields.file_path) ?? '')?.[1]);
  if (name === 'BashOutput' || name === 'TaskOutput') {
    notePoll(polls, writer, idOf(id), idOf(fields.task_id ?? fields.bash_id));
  }
}

/** If the result is a poll's, passes the output on to the command that printed it. */
export function forwardResult(
  { polls, notified }: Background,
  writer: TrajectoryWriter,
  at: Instant | undefined,
  result: ToolResult,
): void {
  const handle = takePoll(polls, result.id);
  if (!handle || !result.ok) return;
  const index = notified.findIndex((task) => task.handle === handle);
  const ok = index < 0 ? outcomeOf(result.output) : (notified.splice(index, 1)[0]?.ok ?? null);
  // Read numbers its lines, and git's report of a commit is known by the start of its line.
  writer.result(at, { id: handle, ok, output: result.output.replace(/^ *\d+[→\t]/gm, '') });
}

export function noteNotification(
  { notified }: Background,
  writer: TrajectoryWriter,
  at: Instant | undefined,
  text: string,
): void {
  const handle = /^<task-notification>\s*<task-id>([\w-]+)</.exec(text)?.[1];
  if (!handle || !writer.awaits(handle)) return;
  const ok = outcomeOf(text);
  if (ok !== null && !notified.some((task) => task.handle === handle)) notified.push({ handle, ok, at });
}

/** Ends the commands that were notified and whose output nobody read. */
export function endTurn(background: Background, writer: TrajectoryWriter): void {
  if (!background.notified.length) return;
  background.notified = background.notified.filter(({ handle, ok, at }) => {
    const own = writer.awaits(handle);
    if (own) writer.result(at, { id: handle, ok, output: '' });
    return !own;
  });
}

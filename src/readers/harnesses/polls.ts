import type { Instant } from '../../model/time.ts';
import type { ToolResult, TrajectoryWriter } from '../trajectories/harness.ts';

/** An unanswered call that asks for the output of a command that is still running. */
export interface Poll {
  call: string | undefined;
  handle: string;
}

/** An interrupted poll is never answered. */
const MAX_POLLS = 50;

export function notePoll(polls: Poll[], writer: TrajectoryWriter, call?: string, handle?: string): void {
  if (handle && writer.awaits(handle) && polls.push({ call, handle }) > MAX_POLLS) polls.shift();
}

/** If the call was a poll, forgets it and returns the handle that it asked about. */
export function takePoll(polls: Poll[], call: string | undefined): string | undefined {
  const index = polls.findIndex((poll) => poll.call === call);
  return index < 0 ? undefined : polls.splice(index, 1)[0]?.handle;
}

/** Writes a result that tells how a command stands. A poll's result answers both the poll and the command. */
export function writeResult(
  polls: Poll[],
  writer: TrajectoryWriter,
  at: Instant | undefined,
  result: ToolResult,
): void {
  const polled = takePoll(polls, result.id);
  writer.result(at, polled ? { ...result, ok: result.ok ?? true } : result);
  if (polled) writer.result(at, { ...result, id: polled });
}

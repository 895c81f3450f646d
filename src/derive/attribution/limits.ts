import type { Command, Commit } from '../../model/facts.ts';
import { DAY, distance, HOUR, type Instant, MINUTE, type Period, SECOND, unite, widen } from '../../model/time.ts';

// How far apart in time two facts can be and still bear on each other. The rules apply these, and the deriver
// uses the same ones to find what a new fact may change.

/** How long an edit may wait for its commit, and a commit for its squash. */
export const LOOKBACK = 30 * DAY;
/** git keeps whole seconds, and a harness logs a call a moment before or after it starts. */
export const CLOCK_SLACK = 2 * SECOND;
/** How far from its call a commit may be, if the message matches: a background job, or another machine's clock. */
export const COMMAND_MARGIN = 10 * MINUTE;
/** How long a call is taken to run when its result was never logged. */
export const UNANSWERED_CALL = 30 * MINUTE;
export const NEAREST_WINDOW_MARGIN = 30 * MINUTE;
/** Nobody's session, whatever its record says, is a hint for longer than this. */
export const LONGEST_WINDOW = 2 * DAY;
export const EDIT_PATH_MARGIN = 6 * HOUR;

type CallTimes = Pick<Command, 'at' | 'endedAt'>;
type CommitTimes = Pick<Commit, 'authoredAt' | 'committedAt'>;

/** When a command's call was running. */
export const runOf = ({ at, endedAt }: CallTimes): Period => ({
  from: at - SECOND,
  to: endedAt ?? at + UNANSWERED_CALL,
});

export const during = (command: CallTimes, at: Instant): boolean => distance(runOf(command), at) <= CLOCK_SLACK;

/** When a commit that a command made could be dated. */
export const reachOf = (command: CallTimes): Period => widen(runOf(command), COMMAND_MARGIN);

/** When a call must start or end for its command to be considered for a commit. */
export const commandPeriods = ({ authoredAt, committedAt }: CommitTimes): Period[] =>
  unite(
    [authoredAt, committedAt].map((at) => ({ from: at - UNANSWERED_CALL - COMMAND_MARGIN, to: at + COMMAND_MARGIN })),
  );

export const lookbackFrom = (at: Instant): Period => ({ from: at - LOOKBACK, to: at + CLOCK_SLACK });

/** When the edits and the commits were made that may have gone into a commit. */
export const lookbackOf = ({ authoredAt, committedAt }: CommitTimes): Period[] =>
  unite([lookbackFrom(authoredAt), lookbackFrom(committedAt)]);

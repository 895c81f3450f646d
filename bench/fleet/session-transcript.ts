import { sumOf } from '../../src/model/collections.ts';
import { type Instant, SECOND } from '../../src/model/time.ts';
import { Clock } from '../../src/sample/clock.ts';
import { gitCommandLine } from '../../src/sample/commands.ts';
import { linesOf } from '../../src/sample/files.ts';
import { withSentinel } from '../../src/sample/records.ts';
import { openTranscript } from '../../src/sample/transcripts/formats.ts';
import type { Transcript } from '../../src/sample/transcripts/transcript.ts';
import type { Workspace } from '../../src/sample/workspace.ts';
import { phrase } from './code.ts';
import type { Codebase } from './codebase.ts';
import { explore } from './exploration.ts';
import type { FleetSettings } from './options.ts';
import type { PlannedCommit, PlannedSession } from './plan.ts';

const LATENCY = 400;
/** From a change's first edit to its commit. */
const EDITING_TIME = 20 * SECOND;
/** The measured mean of a transcript with no exploration, under the default arms. */
const BARE_TRANSCRIPT_BYTES = 7700;
/** What a call and its result take besides the output. */
const STEP_OVERHEAD_BYTES = 900;
const TYPICAL_STEP_BYTES = 5000;
const LEAST_OUTPUT_BYTES = 100;

function commitOutput({ sha, subject, changes }: PlannedCommit): string {
  const insertions = sumOf(changes, ({ after }) => linesOf(after).length);
  const files = changes.length === 1 ? '1 file' : `${changes.length} files`;
  // Git lengthens an abbreviation as a repository grows. Nine digits suit the largest fleet.
  return `[main ${sha.slice(0, 9)}] ${subject}\n ${files} changed, ${insertions} insertions(+)\n`;
}

function logWork(transcript: Transcript, clock: Clock, commit: PlannedCommit): void {
  const { kind, at, subject, changes } = commit;
  for (const { path, before, after } of changes) {
    if (before === undefined) transcript.write({ path, text: after });
    else transcript.edit({ path, before, after });
    clock.advance(3 * SECOND);
  }
  if (kind === 'handover') return;
  const add = gitCommandLine(['add', ...changes.map(({ path }) => path)]);
  const command = gitCommandLine(['commit', kind === 'quiet' ? '-qm' : '-m', subject]);
  clock.advanceTo(at - LATENCY / 2);
  transcript.shell(`${add} && ${command}`, { output: kind === 'quiet' ? '' : commitOutput(commit), exitCode: 0 });
}

/** Writes the transcript of a session whose commits are in the history. */
export function writeTranscript(
  { key, arm, startedAt, endedAt, commits }: PlannedSession,
  { trajectories: home, repository, random }: Workspace,
  codebase: Codebase,
  settings: FleetSettings,
): Transcript {
  const clock = new Clock(startedAt);
  const setup = { home, cwd: repository.path, clock, random, model: arm.model, latency: LATENCY };
  const transcript = openTranscript(arm.format, setup);
  transcript.usage = { input: random.between(50, 4000), output: random.between(60, 900), cached: 20_000 };
  const prompt = `Make the service ${phrase(random)}. Run the tests, and commit when they pass.`;
  transcript.prompt(random.chance(settings.sentinelRate) ? withSentinel(key, prompt) : prompt);

  const spareBytes = Math.max(0, settings.transcriptBytes - BARE_TRANSCRIPT_BYTES) * 2 * random.fraction();
  const exploreUntil = (deadline: Instant, bytes: number): void => {
    const fullAt = transcript.size + bytes;
    const time = deadline - clock.now;
    const steps = Math.min(Math.ceil(bytes / TYPICAL_STEP_BYTES), Math.floor(time / (4 * LATENCY)));
    for (let left = steps; left > 0; left--) {
      const share = (fullAt - transcript.size) / left - STEP_OVERHEAD_BYTES;
      // Claude Code stores an output twice.
      const outputBytes = (share * (0.5 + random.fraction())) / (transcript.harness === 'claude-code' ? 2 : 1);
      clock.advanceTo(deadline - (time * left) / (steps + 1));
      if (outputBytes > LEAST_OUTPUT_BYTES) explore({ transcript, codebase, random }, outputBytes, !commits.length);
    }
    clock.advanceTo(deadline);
  };

  for (const commit of commits) {
    exploreUntil(Math.min(commit.at, endedAt) - EDITING_TIME, spareBytes / commits.length);
    logWork(transcript, clock, commit);
  }
  exploreUntil(endedAt, commits.length ? 0 : spareBytes);
  transcript.reply(commits.length ? 'The change is in place.' : 'It already does that, so I changed nothing.');
  transcript.save();
  return transcript;
}

import { readFileSync } from 'node:fs';
import { MINUTE } from '../../src/model/time.ts';
import { Agent } from '../../src/sample/agent.ts';
import { writeText } from '../../src/sample/files.ts';
import { openTranscript } from '../../src/sample/transcripts/formats.ts';

/** A new Claude Code session whose file starts with a copy of another's, times and all. */
export function forkOf({ clock, random }, { transcript: original, repository }, meanwhile = () => {}) {
  const history = readFileSync(original.path, 'utf8');
  meanwhile();
  clock.advance(3 * MINUTE);
  const transcript = openTranscript('claude-code', original.setup);
  writeText(transcript.path, history.replaceAll(original.id, transcript.id));
  const fork = new Agent(random.hex(8), transcript, repository, clock);
  fork.prompt('Try it another way.');
  return fork;
}

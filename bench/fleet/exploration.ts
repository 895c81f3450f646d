import type { Random } from '../../src/sample/random.ts';
import type { Transcript } from '../../src/sample/transcripts/transcript.ts';
import { functionName, functionText, NOUNS, phrase, sentence, statement } from './code.ts';
import type { Codebase } from './codebase.ts';

interface Exploration {
  transcript: Transcript;
  codebase: Codebase;
  random: Random;
  /** Repeats a generator until the output has the size wanted. */
  fill: (piece: () => string) => string;
}

function readFile({ transcript, codebase, random, fill }: Exploration): void {
  const text = fill(() => `${functionText(random)}\n`);
  transcript.read(codebase.pickPath(), text);
}

function search({ transcript, codebase, random, fill }: Exploration): void {
  const output = fill(() => `${codebase.pickPath()}:${random.between(1, 140)}:  ${statement(random)}\n`);
  transcript.shell(`rg -n '${random.pick(NOUNS)}' src | head -200`, { output, exitCode: 0 });
}

function readLog({ transcript, random, fill }: Exploration): void {
  const output = fill(() => `${random.hex(7)} ${sentence(random)}\n`);
  transcript.shell(`git log --oneline --since='${random.between(2, 9)} days ago'`, { output, exitCode: 0 });
}

function reason({ transcript, random, fill }: Exploration): void {
  transcript.reply(fill(() => `\`${functionName(random)}\` has to ${phrase(random)}. `));
}

function runTests({ transcript, codebase, random, fill }: Exploration): void {
  const failed = random.chance(0.2);
  const passes = fill(() => ` ✓ ${codebase.pickPath()} > can ${phrase(random)} ${random.between(1, 900)}ms\n`);
  const ending = failed ? `AssertionError: expected ${functionName(random)} to have been called` : 'All tests passed';
  transcript.shell('npm test 2>&1 | tail -200', { output: `${passes}\n${ending}\n`, exitCode: Number(failed) });
}

function checkTypes({ transcript, codebase, random, fill }: Exploration): void {
  const place = (): string => `${codebase.pickPath()}(${random.between(1, 140)},${random.between(3, 60)})`;
  const output = fill(() => `${place()}: error TS2304: Cannot find name '${functionName(random)}'.\n`);
  transcript.shell('npx tsc --noEmit', { output, exitCode: 2 });
}

const LOOKING = [readFile, readFile, readFile, search, search, readLog, reason];
const CHECKING = [...LOOKING, runTests, runTests, checkTypes];

/** Logs one step that changes nothing, with about `bytes` of output. An idle session runs no program that might. */
export function explore(step: Omit<Exploration, 'fill'>, bytes: number, idle: boolean): void {
  const fill = (piece: () => string): string => {
    let text = piece();
    while (text.length < bytes) text += piece();
    return text;
  };
  step.random.pick(idle ? LOOKING : CHECKING)({ ...step, fill });
}

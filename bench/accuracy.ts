import { basename, resolve } from 'node:path';
import { Command } from 'commander';
import { print, warn } from '../src/cli/output.ts';
import { section, table } from '../src/cli/views/text.ts';
import { causeOf, UserError } from '../src/model/errors.ts';
import { plural } from '../src/model/text.ts';
import { infer } from './accuracy/infer.ts';
import {
  AGREEMENT,
  byConfidence,
  byMethod,
  creditedBots,
  HEADLINE,
  headline,
  isMiss,
  type Trial,
  trialsOf,
} from './accuracy/score.ts';

const LEGEND = `
COMMITS  commits, other than merges, whose checkpoint has a transcript in the clone
FOUND    of those, the ones credited to a linked session
RIGHT    the same, of the ones that got any credit
EDGES    of their credited edges, the ones that name a linked session
BOTS     dependency bots' commits that got credit. With any, the exit status is 1`;

async function trialsIn(clone: string): Promise<Trial[]> {
  const inference = await infer(clone);
  if (!inference.withheld.length) throw new UserError(`${clone} holds no Entire checkpoint that can be read.`);
  const [problem, ...others] = inference.problems;
  if (problem) warn(`warning: ${basename(clone)}: ${problem.cause} (and ${plural(others.length, 'other problem')})`);
  return trialsOf(inference);
}

const missOf = ({ sha, subject, linked, edges }: Trial): string[] => [
  sha.slice(0, 9),
  subject.slice(0, 50),
  `linked ${linked.join(' ') || 'none'}`,
  `credited ${edges.map(({ node, method }) => `${node.key} (${method})`).join(' ') || 'none'}`,
];

async function measure(clones: string[], { misses }: { misses?: boolean }): Promise<void> {
  const results: [name: string, trials: Trial[]][] = [];
  for (const clone of clones.map((path) => resolve(path))) results.push([basename(clone), await trialsIn(clone)]);
  const all = results.flatMap(([, trials]) => trials);
  await print(
    ...table([...results.map((result) => headline(...result)), headline('total', all)], HEADLINE),
    '',
    ...table(byMethod(all), ['METHOD', ...AGREEMENT]),
    '',
    ...table(byConfidence(all), ['CONFIDENCE', ...AGREEMENT]),
    ...(misses ? results : []).flatMap(([name, trials]) =>
      section(`Misses in ${name}`, table(trials.filter(isMiss).map(missOf))),
    ),
  );
  if (creditedBots(all)) process.exitCode = 1;
}

await new Command('npm run bench:accuracy --')
  .description("Score inferred credit against Entire's checkpoints, whose links are withheld from the store.")
  .argument('<clone...>', 'a clone that holds Entire checkpoints')
  .option('--misses', 'list the commits where the two disagree')
  .addHelpText('after', LEGEND)
  .action(measure)
  .parseAsync()
  .catch((error) => {
    warn(`error: ${causeOf(error)}`);
    process.exitCode = 1;
  });

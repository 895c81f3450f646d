import { type Command, Option } from 'commander';
import { UserError } from '../../model/errors.ts';
import { DEFAULT_DIMENSION } from '../../model/sessions.ts';
import { type Api, withApi } from '../api.ts';
import {
  type ArmAttribute,
  ArmsDocument,
  FeedDocument,
  type FeedQuery,
  type RewardBasis,
} from '../operations.generated.ts';
import { type FilterOptions, filterOf, instant, JSON_OPTION, listOf, positiveNumber, withFilter } from '../options.ts';
import { present, printJson } from '../output.ts';
import { armsView } from '../views/fleet.ts';

interface RewardsOptions extends FilterOptions {
  by?: ArmAttribute[];
  basis?: 'evidence' | 'grade';
  dimension?: string;
  since?: string;
  until?: string;
  halfLife?: number;
  json?: boolean;
  jsonl?: boolean;
  after?: string;
}

const ARMS_ONLY = [
  'by',
  'since',
  'until',
  'halfLife',
  'json',
  'repository',
  'path',
  'harness',
  'model',
  'category',
  'runType',
  'recorded',
];

function basisOf({ basis, dimension }: RewardsOptions): { basis: RewardBasis; dimension: string } {
  if (basis === 'evidence' && dimension)
    throw new UserError('--dimension is for the grade basis. Leave out one of them.');
  return { basis: basis === 'grade' || dimension ? 'GRADE' : 'EVIDENCE', dimension: dimension ?? DEFAULT_DIMENSION };
}

export async function arms(api: Api, options: RewardsOptions): Promise<void> {
  const { by = ['HARNESS', 'MODEL'], since, until, halfLife: halfLifeDays } = options;
  const variables = { by, ...basisOf(options), halfLifeDays, filter: { ...filterOf(options), since, until } };
  await present(options, (await api.ask(ArmsDocument, variables)).arms, armsView);
}

async function feed(api: Api, options: RewardsOptions): Promise<void> {
  for (let after: string | null | undefined = options.after, more = true; more; ) {
    const { rewards }: FeedQuery = await api.ask(FeedDocument, { ...basisOf(options), after });
    for (const { node, cursor } of rewards.edges) await printJson({ ...node, cursor }, 0);
    [after, more] = [rewards.pageInfo.endCursor, rewards.pageInfo.hasNextPage];
  }
}

export function addRewards(program: Command): void {
  const command = program
    .command('rewards')
    .summary('print the arms, or export the reward feed')
    .description(
      "Print each arm's pulls, coverage, mean reward and interval. BOUNDS is its mean with every excluded pull at 0, and at 1.",
    )
    .option(
      '--by <list>',
      'what makes an arm: harness, model, category, context-tier, ab-group (default: harness,model)',
      listOf<ArmAttribute>(['HARNESS', 'MODEL', 'CATEGORY', 'CONTEXT_TIER', 'AB_GROUP']),
    )
    .addOption(
      new Option('--basis <basis>', 'what rewards are made from (default: evidence)').choices(['evidence', 'grade']),
    )
    .option('--dimension <name>', `which grades to use, on the grade basis (default: ${DEFAULT_DIMENSION})`)
    .option('--since <time>', 'only sessions that started at or after this', instant)
    .option('--until <time>', 'only sessions that started before this', instant)
    .option('--half-life <days>', "halve a pull's weight for each this many days of its age", positiveNumber);
  withFilter(command)
    .option(...JSON_OPTION)
    .addOption(
      new Option(
        '--jsonl',
        "print the feed instead, as JSON Lines: an entry replaces its session's earlier one",
      ).conflicts(ARMS_ONLY),
    )
    .addOption(
      new Option('--after <cursor>', 'go on with the feed from this entry')
        .implies({ jsonl: true })
        .conflicts(ARMS_ONLY),
    )
    .action((options: RewardsOptions) => withApi((api) => (options.jsonl ? feed : arms)(api, options)));
}

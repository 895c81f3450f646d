import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { type Instant, SECOND } from '../../model/time.ts';
import { gitLines, orNothing } from '../../readers/git/run.ts';
import { type Api, withApi } from '../api.ts';
import { TraceDocument, type TraceQuery } from '../operations.generated.ts';
import { printJson, warn } from '../output.ts';
import { traceRecord } from '../views/agent-trace.ts';
import { WorkTree } from '../work-tree.ts';

/** By SHA, when each was authored. */
async function commitsIn({ top }: WorkTree, range: string): Promise<Map<string, Instant>> {
  const list = gitLines(top, ['rev-list', '--no-commit-header', '--format=%H %at', '--stdin'], [range]);
  const lines = /^[^-\n][^\n]*$/.test(range) ? await orNothing(list) : undefined;
  if (!lines)
    throw new UserError(`${range} names no commits in ${top}. Give a revision, or a range such as v1.0..HEAD.`);
  return new Map(lines.map((line) => line.split(' ')).map(([sha = '', at]) => [sha, Number(at) * SECOND]));
}

/** The repository's credited commits from the first of these times to the last, oldest first. */
async function* creditedCommits(
  api: Api,
  repository: string,
  times: Instant[],
): AsyncGenerator<TraceQuery['commits']['nodes'][number]> {
  const sorted = times.toSorted((a, b) => a - b);
  const [since, until] = [sorted[0] ?? 0, (sorted.at(-1) ?? 0) + SECOND];
  const filter = { repository, since: new Date(since).toISOString(), until: new Date(until).toISOString() };
  let page: TraceQuery['commits'] | undefined;
  do {
    page = (await api.ask(TraceDocument, { ...filter, after: page?.pageInfo.endCursor })).commits;
    yield* page.nodes;
  } while (page.pageInfo.hasNextPage);
}

async function trace(range: string): Promise<void> {
  const tree = WorkTree.around('.');
  if (!tree)
    throw new UserError('This folder is in no git work tree. Run `receipts trace` in the repository to export.');
  const wanted = await commitsIn(tree, range);
  await withApi(async (api) => {
    const repository = await tree.repositoryId(api);
    if (!repository)
      throw new UserError(`Nothing of ${tree.top} is in the store. Run \`receipts ingest --repo ${tree.top}\`.`);
    let printed = false;
    for await (const commit of creditedCommits(api, repository, [...wanted.values()])) {
      const record = wanted.has(commit.sha) && traceRecord(commit);
      if (!record) continue;
      await printJson(record, 0);
      printed = true;
    }
    if (!printed)
      warn(`No line in ${range} is known to be a session's. If its commits are new, run \`receipts ingest\`.`);
  });
}

export function addTrace(program: Command): void {
  program
    .command('trace')
    .summary('export who wrote which lines, as Agent Trace records')
    .description(
      'Print an Agent Trace record for each commit that has lines a session is shown to have written, as JSON Lines, oldest first.',
    )
    .argument('[range]', 'commits of the repository that you are in, as git log takes them', 'HEAD')
    .addHelpText(
      'after',
      "\nExamples:\n  receipts trace > traces.jsonl\n  receipts trace v1.0..HEAD\n  receipts trace 'HEAD^!'",
    )
    .action(trace);
}

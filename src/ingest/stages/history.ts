import { commandPeriods } from '../../derive/attribution/limits.ts';
import { distinct } from '../../model/collections.ts';
import { commitKey } from '../../model/keys.ts';
import { ALL_TIME } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { commandsAbout } from '../../store/derived/actions.ts';
import { anyAttributed, relationsTouching } from '../../store/derived/attributions.ts';
import { commitsChanging, commitsKeyed, loadCommits } from '../../store/derived/commits.ts';
import { markCommits } from '../../store/derived/dirty.ts';
import { commitsAffectedByCommands, lookingBackTo } from './affected.ts';

/** Commits that may be rewrites or reverts of these, repeat their lines, or compete with them for a command. */
async function commitsAffectedByCommits(tx: Database, shas: string[]): Promise<string[]> {
  const commits = await loadCommits(tx, shas);
  const keys = distinct(
    commits.flatMap((commit) => [commitKey.authorship(commit), commit.patchKey, commitKey.mention(commit.sha)]),
  );
  const paths = commits.flatMap(({ files, authoredAt, committedAt }) =>
    files.map(({ path }) => ({ ...lookingBackTo(Math.max(authoredAt, committedAt)), key: path })),
  );
  return [
    ...(
      await commitsKeyed(
        tx,
        keys.map((key) => ({ ...ALL_TIME, key })),
      )
    ).map(({ sha }) => sha),
    ...(await commitsChanging(tx, paths)),
    ...(await commitsAffectedByCommands(tx, await commandsAbout(tx, commits.flatMap(commandPeriods), shas, []))),
    ...(await relationsTouching(tx, shas)).map(({ target }) => target),
  ];
}

/** Keys: commits that are new, or that the clones hold more or less firmly than they did. */
export async function historyStage(tx: Database, shas: string[]): Promise<void> {
  const others = (await anyAttributed(tx)) ? await commitsAffectedByCommits(tx, shas) : [];
  await markCommits(tx, 'attribute', [...shas, ...others]);
}

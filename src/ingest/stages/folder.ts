import { placeLink } from '../../model/links.ts';
import type { Database } from '../../store/database.ts';
import { commandsUnder, trajectoriesEditingUnder, trajectoriesNaming } from '../../store/derived/actions.ts';
import { anyAttributed } from '../../store/derived/attributions.ts';
import { bindingsOfTrajectories, linkedMembers, sessionsStartedUnder } from '../../store/derived/bindings.ts';
import { commitsOfRepositories } from '../../store/derived/commits.ts';
import { markCommits, markDirty } from '../../store/derived/dirty.ts';
import { commitsSighting } from '../../store/derived/places.ts';
import { sessionsInRepositories } from '../../store/derived/sessions.ts';
import { listRepositories } from '../../store/facts/repositories.ts';
import { commitsAffectedByCommands } from './affected.ts';

async function markSessionsOf(tx: Database, trajectoryIds: string[]): Promise<void> {
  const bindings = await bindingsOfTrajectories(tx, trajectoryIds);
  await markDirty(
    tx,
    'rollup',
    bindings.flatMap(({ id, rootId, contestants }) => [id, rootId, ...contestants]),
  );
}

/** Marks what was done in folders whose repository has changed. `done` are commits that know of the change already. */
export async function markFolders(tx: Database, folders: string[], done = new Set<string>()): Promise<void> {
  if (!folders.length) return;
  const commands = await commandsUnder(tx, folders);
  await markSessionsOf(tx, [
    ...(await trajectoriesEditingUnder(tx, folders)),
    ...commands.map(({ trajectoryId }) => trajectoryId),
  ]);
  await markDirty(tx, 'rollup', await sessionsStartedUnder(tx, folders));
  if (!(await anyAttributed(tx))) return;
  const shas = [...(await commitsSighting(tx, folders)), ...(await commitsAffectedByCommands(tx, commands))];
  await markCommits(
    tx,
    'attribute',
    shas.filter((sha) => !done.has(sha)),
  );
}

/** Keys: paths of new checkouts, and ids of repositories whose identity has changed. */
export async function folderStage(tx: Database, keys: string[]): Promise<void> {
  await markDirty(tx, 'bind', await linkedMembers(tx, keys.map(placeLink)));
  const repositories = (await listRepositories(tx)).filter(({ id }) => keys.includes(id));
  const ids = repositories.map(({ id }) => id);
  await markFolders(
    tx,
    keys.filter((key) => !ids.includes(key)),
  );
  await markSessionsOf(
    tx,
    await trajectoriesNaming(
      tx,
      repositories.flatMap(({ remotes }) => remotes),
    ),
  );
  await markDirty(tx, 'rollup', await sessionsInRepositories(tx, ids));
  if (await anyAttributed(tx)) await markCommits(tx, 'attribute', await commitsOfRepositories(tx, ids));
}

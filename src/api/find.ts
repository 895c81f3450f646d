import { distinct } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { ancestry, isAbsolute, normalRemote, portablePath } from '../model/paths.ts';
import { isoSeconds } from '../model/time.ts';
import { type Clone, clonesOn } from '../service/clones.ts';
import { bindingsOfTrajectories } from '../store/derived/bindings.ts';
import type { SessionRow } from '../store/derived/sessions.ts';
import type { RepositoryRow } from '../store/facts/repositories.ts';
import { type CommitRow, shasStartingWith } from '../store/reads/commits.ts';
import { type FileRef, repositoriesHolding } from '../store/reads/files.ts';
import { sessionsNamed, sessionsStartingWith } from '../store/reads/sessions.ts';
import { rowsWhere } from '../store/sql.ts';
import { checkouts } from '../store/tables/facts.ts';
import { globalId } from './builder.ts';
import type { Context } from './context.ts';
import { allRepositories, commitBySha, holdingsOfCommit, sessionById } from './lookups.ts';

// From the names that people use to the objects that they mean. A name that could mean several is an error.

const MAX_SHAS_NAMED = 5;

export async function findSession({ reads }: Context, given: string): Promise<SessionRow | undefined> {
  const name = given.trim().replace(/^Session:/, '');
  if (!name) return undefined;
  const found = await reads.once(['session', name], async (db) => {
    const named = await sessionsNamed(db, name);
    if (named.length) return named;
    // The id that it had before a record joined its trajectory.
    const joined = await Promise.all(
      (await bindingsOfTrajectories(db, [name])).map(({ id }) => reads.load(sessionById, id)),
    );
    return joined.length ? distinct(joined) : sessionsStartingWith(db, name);
  });
  // Runs that resumed one trajectory all have its id as the harness's, and one of them may have it as its key.
  const keyed = found.filter(({ key }) => key === name);
  const [only, ...others] = keyed.length ? keyed : found;
  if (!only || !others.length) return only;
  const names = [only, ...others].map(
    ({ id, key, startedAt }) => `${globalId('Session', id)} (${key}, ${isoSeconds(startedAt)})`,
  );
  throw new UserError(`${name} names several sessions. Give one of these ids instead: ${names.join(', ')}.`);
}

export async function findCommit({ reads }: Context, given: string): Promise<CommitRow | undefined> {
  const prefix = given
    .trim()
    .replace(/^Commit:/, '')
    .toLowerCase();
  if (!/^[0-9a-f]{4,64}$/.test(prefix)) throw new UserError('A SHA is 4 to 64 hexadecimal digits.');
  const whole = prefix.length >= 40 && (await reads.load(commitBySha, prefix));
  if (whole) return whole;
  const shas = await reads.once(['commit', prefix], (db) => shasStartingWith(db, prefix, MAX_SHAS_NAMED));
  if (shas.length > 1) throw new UserError(`${prefix} starts several SHAs: ${shas.join(', ')}. Give more of it.`);
  return shas[0] ? reads.load(commitBySha, shas[0]) : undefined;
}

const listed = (repositories: RepositoryRow[]): string =>
  repositories.map(({ id, name }) => `${name} (${globalId('Repository', id)})`).join(', ');

/** The repository of the nearest checkout that holds a path, and the path from there. */
async function checkoutOver({ reads, service }: Context, path: string): Promise<FileRef | undefined> {
  const folders = ancestry(path);
  const rows = await reads.once(['checkouts', path], (db) => rowsWhere(db, checkouts, checkouts.path, folders));
  const top = folders.find((folder) => rows.some((row) => row.path === folder));
  const there = rows.filter((row) => row.path === top);
  const checkout = there.find(({ host }) => host === service.host) ?? there[0];
  return checkout && { repositoryId: checkout.repositoryId, path: path.slice(checkout.path.length + 1) };
}

export async function findRepository(context: Context, name: string): Promise<RepositoryRow | undefined> {
  const all = await allRepositories(context.reads);
  if (isAbsolute(name)) return all.get((await checkoutOver(context, portablePath(name)))?.repositoryId ?? '');
  const remote = normalRemote(name) ?? name.toLowerCase();
  const named = [...all.values()].filter(
    (repository) =>
      [globalId('Repository', repository.id), repository.name, ...repository.rootCommits].includes(name) ||
      repository.remotes.some((known) => known === remote || known.endsWith(`/${remote}`)),
  );
  if (named.length > 1)
    throw new UserError(`${name} names several repositories. Give one of these ids instead: ${listed(named)}.`);
  return named[0];
}

/** For a filter, where a name that finds nothing would look like a repository without work. */
export async function requireRepository(context: Context, name: string): Promise<RepositoryRow> {
  const repository = await findRepository(context, name);
  if (repository) return repository;
  const known = [...(await allRepositories(context.reads)).values()];
  throw new UserError(
    `No repository is known as ${name}. Ingest it with --repo. Those known are: ${listed(known.slice(0, 20)) || 'none'}.`,
  );
}

export async function findFile(
  context: Context,
  given: string,
  repository?: string | null,
): Promise<FileRef | undefined> {
  const { reads } = context;
  const placed = isAbsolute(given) ? await checkoutOver(context, portablePath(given)) : undefined;
  const path = placed?.path ?? portablePath(given);
  const wanted = repository ? (await requireRepository(context, repository)).id : placed?.repositoryId;
  const holders = await reads.once(['file', path], (db) => repositoriesHolding(db, path));
  const [repositoryId, ...others] = holders.filter((id) => id === (wanted ?? id));
  if (!others.length) return repositoryId ? { repositoryId, path } : undefined;
  const all = await allRepositories(reads);
  throw new UserError(
    `${path} is in several repositories. Name one of them: ${listed(holders.flatMap((id) => all.get(id) ?? []))}.`,
  );
}

export async function repositoryIdsOf({ reads }: Context, sha: string): Promise<string[]> {
  return distinct((await reads.list(holdingsOfCommit, sha)).map(({ repositoryId }) => repositoryId)).sort();
}

export async function clonesOf({ passing, service }: Context, repositoryIds: string[]): Promise<Clone[]> {
  const clones = await passing.once(['clones'], (db) => clonesOn(db, service.host));
  return clones.filter(({ repositoryId }) => repositoryIds.includes(repositoryId));
}

export async function repositoriesWith({ reads }: Context, ids: string[]): Promise<RepositoryRow[]> {
  const all = await allRepositories(reads);
  return ids.flatMap((id) => all.get(id) ?? []);
}

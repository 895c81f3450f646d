import { groupBy } from '../model/collections.ts';
import { ancestry, isWithin } from '../model/paths.ts';
import { mayBeForks } from '../model/repositories.ts';
import type { Summary } from '../model/summary.ts';

/** What a commit shows of a folder. `RENAMED`: a session made it there while the remote had another name. */
export const Strength = { NONE: 0, CONTENT: 1, COMMAND: 2, RENAMED: 3 } as const;

export interface Tie {
  folder: string;
  repositoryId: string;
  strength: number;
}

/** A folder as one session had it, which is tied as a folder is. No path has a doubled slash. */
export const visitOf = (folder: string, sessionId: string): string => `${folder}//${sessionId}`;

export function parseVisit(name: string): { folder: string; sessionId: string } | undefined {
  const end = name.lastIndexOf('//');
  return end < 0 ? undefined : { folder: name.slice(0, end), sessionId: name.slice(end + 2) };
}

export interface Origin {
  remote: string;
  home: string;
}

export const originOf = ({ remote, home }: Partial<Origin>): Origin | undefined =>
  remote && home ? { remote, home } : undefined;

export interface Geography {
  repositories: { id: string; remotes: string[]; ingested: boolean }[];
  checkouts: { path: string; repositoryId: string }[];
  ties: Tie[];
}

/** Where agents' tools put a checkout's worktrees, which are usually gone by the time that they are read of. */
const NESTED_WORKTREE = /^(.+)\/(?:\.claude\/|\.)worktrees\/[^/]+$/;

/** Which repository a recorded folder is. Trajectories come from other machines, worktrees and deleted folders. */
export class Places {
  private readonly checkouts: Map<string, Geography['checkouts']>;
  private readonly ties: Map<string, Tie[]>;
  private readonly nearest = new Map<string, { path: string; ids: string[] } | undefined>();

  constructor(private readonly geography: Geography) {
    this.checkouts = groupBy(geography.checkouts, ({ path }) => path);
    this.ties = groupBy(geography.ties, ({ folder }) => folder);
  }

  /** The nearest known checkout that holds a path. */
  checkoutOver(path: string): { path: string; ids: string[] } | undefined {
    if (!this.nearest.has(path)) {
      const top = ancestry(path).find((folder) => this.checkouts.has(folder));
      const ids = this.checkouts.get(top ?? '')?.map(({ repositoryId }) => repositoryId);
      this.nearest.set(path, top && ids ? { path: top, ids } : undefined);
    }
    return this.nearest.get(path);
  }

  /** Whether a folder is in a checkout of some other repository. */
  isElsewhere(folder: string | null, repositoryIds: string[]): boolean {
    const known = folder === null ? undefined : this.checkoutOver(folder);
    return known !== undefined && !known.ids.some((id) => repositoryIds.includes(id));
  }

  /** Whether a run's first and last folders, or else its remote, are known to be of another repository than a project. */
  ranElsewhere(project: string, { home, cwd, remote }: Pick<Summary, 'home' | 'cwd' | 'remote'>): boolean {
    const ids = this.checkoutOver(project)?.ids;
    if (!ids || !home || isWithin(project, home) || isWithin(home, project)) return false;
    if (cwd && this.checkoutOver(cwd) && !this.isElsewhere(cwd, ids)) return false;
    return this.checkoutOver(home) ? this.isElsewhere(home, ids) : !!remote && !this.mayHaveRemote(ids, remote);
  }

  /** The repositories whose root a folder is. Stronger evidence rules out weaker. */
  repositoriesAt(folder: string, origin?: Origin): string[] {
    const { repositories } = this.geography;
    const remote =
      origin && (isWithin(origin.home, folder) || isWithin(folder, origin.home)) ? origin.remote : undefined;
    const named = repositories.filter(({ remotes }) => remote && remotes.includes(remote)).map(({ id }) => id);
    if (named.length && folder === origin?.home && !this.isBelowRoot(folder)) return named;

    const tied = (strength: number): string[] =>
      (this.ties.get(folder) ?? []).filter((tie) => tie.strength === strength).map(({ repositoryId }) => repositoryId);
    const known = this.checkoutOver(folder);
    const fitsRemote = (id: string): boolean => !remote || this.mayHaveRemote([id], remote);
    const committed = tied(Strength.COMMAND).filter((id) => folder !== origin?.home || fitsRemote(id));
    const certain = [...tied(Strength.RENAMED), ...committed, ...(known?.path === folder ? known.ids : [])];
    if (certain.length) return certain;
    const main = NESTED_WORKTREE.exec(folder)?.[1];
    const inherited = main ? this.repositoriesAt(main) : [];
    if (inherited.length) return inherited;
    return tied(Strength.CONTENT).filter((id) => (!known || known.ids.includes(id)) && fitsRemote(id));
  }

  /** The same for one session. Of several that a path stands for, such as `/app`, it had those that it committed to. */
  repositoriesFor(folder: string, sessionId: string, origin?: Origin): string[] {
    const own = this.ties.get(visitOf(folder, sessionId));
    return own && this.isShared(folder)
      ? own.map(({ repositoryId }) => repositoryId)
      : this.repositoriesAt(folder, origin);
  }

  isShared(folder: string): boolean {
    return new Set(this.repositoriesAt(folder)).size > 1;
  }

  isCheckout(folder: string): boolean {
    return this.checkouts.has(folder);
  }

  /** The repository that a path is in, and its path there. Undefined if that is unknown, or could be several. */
  locate(path: string, origin?: Origin): { repositoryId: string; path: string } | undefined {
    for (const folder of [...ancestry(path), '.']) {
      const ids = new Set(this.repositoriesAt(folder, origin));
      const [repositoryId] = ids;
      if (repositoryId)
        return ids.size > 1 ? undefined : { repositoryId, path: folder === '.' ? path : path.slice(folder.length + 1) };
    }
    return undefined;
  }

  /** Whether a folder is known to be in one of the repositories. */
  isIn(folder: string | null, repositoryIds: string[], origin?: Origin): boolean {
    const found = ancestry(folder ?? '')
      .map((above) => this.repositoriesAt(above, origin))
      .find((ids) => ids.length);
    return found?.some((id) => repositoryIds.includes(id)) ?? false;
  }

  mayHaveRemote(repositoryIds: string[], remote: string): boolean {
    return this.geography.repositories.some(
      ({ id, remotes }) => repositoryIds.includes(id) && mayBeForks([remote], remotes),
    );
  }

  isIngested(repositoryId: string): boolean {
    return this.geography.repositories.some(({ id, ingested }) => ingested && id === repositoryId);
  }

  /** A session may start in a subfolder, and its trajectory still names the remote. */
  private isBelowRoot(folder: string): boolean {
    const isRoot = (path: string): boolean => this.checkouts.has(path) || this.ties.has(path);
    return !isRoot(folder) && ancestry(folder).some(isRoot);
  }
}

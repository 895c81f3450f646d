import { realpathSync, statSync } from 'node:fs';
import { type AsyncSubscription, subscribe } from '@parcel/watcher';
import type { KnownSource } from '../model/batch.ts';
import { MINUTE, SECOND } from '../model/time.ts';
import { locate } from '../readers/git/clone.ts';
import { stampOf } from '../readers/position.ts';
import { recordFiles } from '../readers/records/files.ts';

/** Events can be lost, and a network file system gives none. */
const RESCAN = { watched: MINUTE, unwatched: SECOND };
/** Past this many changed paths, one scan of the source is cheaper. */
const MAX_PATHS = 50;
const GIT_BULK = ['objects', 'lfs', 'modules', 'logs', 'hooks'];

/** Knows what has changed in one source since it was last read. */
export class Watch {
  private changed: Set<string> | 'all' = 'all';
  private scannedAt = 0;
  private stamp = '';
  private subscription: AsyncSubscription | undefined;
  private watchedInode: number | undefined;

  constructor(
    private readonly source: KnownSource,
    private readonly onChange: () => void,
  ) {}

  /** What to read now: everything, some paths or nothing. Taking it forgets it. */
  async take(): Promise<boolean | string[]> {
    const { kind, path } = this.source;
    // A folder that was deleted or replaced takes its watch with it. A records file is cheaper to poll.
    const stat = statSync(path, { throwIfNoEntry: false });
    const folder = kind !== 'records' && stat?.isDirectory() ? stat.ino : undefined;
    if (folder !== this.watchedInode) await this.resubscribe(folder);
    const stamp = folder === undefined ? stampOf(...(kind === 'records' ? recordFiles(path) : [path])) : '';
    const interval = this.subscription || folder === undefined ? RESCAN.watched : RESCAN.unwatched;
    if (stamp !== this.stamp || Date.now() - this.scannedAt > interval) this.changed = 'all';
    const { changed } = this;
    [this.stamp, this.changed] = [stamp, new Set()];
    if (changed === 'all') this.scannedAt = Date.now();
    return changed === 'all' || (changed.size > 0 && [...changed]);
  }

  /** After a round that failed, what it took is still unread. */
  forgetProgress(): void {
    this.changed = 'all';
  }

  async close(): Promise<void> {
    await this.subscription?.unsubscribe().catch(() => {});
    this.subscription = undefined;
  }

  private async resubscribe(inode: number | undefined): Promise<void> {
    await this.close();
    [this.watchedInode, this.changed] = [inode, 'all'];
    if (inode !== undefined) this.subscription = await this.open().catch(() => undefined);
  }

  private async open(): Promise<AsyncSubscription> {
    const { kind, path } = this.source;
    const repository = kind === 'repository';
    const watched = repository ? (await locate(path)).gitDir : realpathSync(path);
    const note = (error: Error | null, events: { path: string }[]): void => {
      const { changed } = this;
      if (error || repository || changed === 'all' || changed.size + events.length > MAX_PATHS) this.changed = 'all';
      else for (const event of events) changed.add(path + event.path.slice(watched.length).replace(/-wal$/, ''));
      this.onChange();
    };
    return subscribe(watched, note, { ignore: repository ? GIT_BULK : ['**/node_modules/**', '**/.git/**'] });
  }
}

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { type AsyncSubscription, type Event, subscribe } from '@parcel/watcher';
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

function holdsFolders(path: string): boolean {
  try {
    return readdirSync(path, { withFileTypes: true }).some((entry) => entry.isDirectory());
  } catch {
    return false;
  }
}

/** Knows what has changed in one source since it was last read. */
export class Watch {
  private changed: Set<string> | 'all' = 'all';
  private scannedAt = 0;
  private stamp = '';
  private subscription: AsyncSubscription | undefined;
  /** Which folder the subscription is to. */
  private watched: string | undefined;

  constructor(
    private readonly source: KnownSource,
    private readonly onChange: () => void,
  ) {}

  /** What to read now: everything, some paths or nothing. Taking it forgets it. */
  take(): Promise<boolean | string[]> {
    // Reading a source that cannot be looked at notes the cause.
    return this.takeChanges().catch(() => this.takeSince('unreadable', RESCAN.unwatched));
  }

  /** After a round that failed, what it took is still unread. */
  forgetProgress(): void {
    this.changed = 'all';
  }

  async close(): Promise<void> {
    await this.subscription?.unsubscribe().catch(() => {});
    this.subscription = undefined;
  }

  private async takeChanges(): Promise<boolean | string[]> {
    const { kind, path } = this.source;
    // A folder that was deleted or replaced takes its watch with it. A records file is cheaper to poll.
    const stat = statSync(path, { throwIfNoEntry: false });
    // The new folder may well have the old one's inode.
    const folder = kind !== 'records' && stat?.isDirectory() ? `${stat.ino} ${stat.birthtimeMs}` : undefined;
    if (folder !== this.watched) await this.resubscribe(folder);
    if (folder) return this.takeSince('', this.subscription ? RESCAN.watched : RESCAN.unwatched);
    return this.takeSince(stampOf(...(kind === 'records' ? recordFiles(path) : [path])), RESCAN.watched);
  }

  private takeSince(stamp: string, rescanAfter: number): boolean | string[] {
    if (stamp !== this.stamp || Date.now() - this.scannedAt > rescanAfter) this.changed = 'all';
    const { changed } = this;
    [this.stamp, this.changed] = [stamp, new Set()];
    if (changed === 'all') this.scannedAt = Date.now();
    return changed === 'all' || (changed.size > 0 && [...changed]);
  }

  private async resubscribe(folder: string | undefined): Promise<void> {
    await this.close();
    [this.watched, this.changed] = [folder, 'all'];
    if (folder) this.subscription = await this.open().catch(() => undefined);
  }

  private async open(): Promise<AsyncSubscription> {
    const { kind, path } = this.source;
    const repository = kind === 'repository';
    const watched = repository ? (await locate(path)).gitDir : realpathSync(path);
    const note = (error: Error | null, events: Event[]): void => {
      const { changed } = this;
      if (error || repository || changed === 'all' || changed.size + events.length > MAX_PATHS) this.changed = 'all';
      else for (const event of events) changed.add(path + event.path.slice(watched.length).replace(/-wal$/, ''));
      // The watcher misses the folders that a new one already holds, as after `mkdir -p`.
      if (error || events.some((event) => event.type === 'create' && holdsFolders(event.path))) this.watched = 'lost';
      this.onChange();
    };
    return subscribe(watched, note, { ignore: repository ? GIT_BULK : ['**/node_modules/**', '**/.git/**'] });
  }
}

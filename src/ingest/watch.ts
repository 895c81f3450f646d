import { readdirSync, realpathSync, statSync } from 'node:fs';
import { type AsyncSubscription, type Event, subscribe } from '@parcel/watcher';
import type { KnownSource } from '../model/batch.ts';
import { MINUTE, SECOND } from '../model/time.ts';
import { locate } from '../readers/git/clone.ts';
import { stampOf } from '../readers/position.ts';
import { recordFiles } from '../readers/records/files.ts';

/** Events can be lost, and a network file system gives none. */
const RESCAN = { watched: MINUTE, unwatched: SECOND };
/** A watched source that is slow to scan rests this many times as long, so that scans seldom hold up what is new. */
const REST = { factor: 100, longest: 10 * MINUTE };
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
  /** From the last routine scan until the worker was back. Undefined while it is away. */
  private scanTime: number | undefined = 0;
  /** New folders that already held others, as after `mkdir -p`. The watcher misses those, so they are polled. */
  private readonly unwatched = new Set<string>();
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
    this.scanTime ??= Date.now() - this.scannedAt;
    const rest = Math.min(Math.max(RESCAN.watched, REST.factor * this.scanTime), REST.longest);
    const due = Date.now() - this.scannedAt > rest;
    if (due && this.scannedAt) this.scanTime = undefined;
    if (folder !== this.watched || this.unwatched.size > (due ? 0 : MAX_PATHS)) await this.resubscribe(folder);
    for (const polled of this.unwatched) if (this.changed !== 'all') this.changed.add(polled);
    if (folder) return this.takeSince('', this.subscription ? rest : RESCAN.unwatched);
    return this.takeSince(stampOf(...(kind === 'records' ? recordFiles(path) : [path])), rest);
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
    this.unwatched.clear();
    if (folder) this.subscription = await this.open().catch(() => undefined);
  }

  private async open(): Promise<AsyncSubscription> {
    const { kind, path } = this.source;
    const repository = kind === 'repository';
    const watched = repository ? (await locate(path)).gitDir : realpathSync(path);
    const pathOf = (event: Event): string => path + event.path.slice(watched.length).replace(/-wal$/, '');
    const note = (error: Error | null, events: Event[]): void => {
      const { changed } = this;
      if (error || repository || changed === 'all' || changed.size + events.length > MAX_PATHS) this.changed = 'all';
      else for (const event of events) changed.add(pathOf(event));
      const nested = events.filter((event) => event.type === 'create' && holdsFolders(event.path));
      if (error || (repository && nested.length)) this.watched = 'lost';
      else for (const event of nested) this.unwatched.add(pathOf(event));
      this.onChange();
    };
    return subscribe(watched, note, { ignore: repository ? GIT_BULK : ['**/node_modules/**', '**/.git/**'] });
  }
}

import type { Problem } from '../../model/batch.ts';
import { entryOf } from '../../model/collections.ts';
import type { Harness } from '../../model/events.ts';
import type { Fragment } from '../../model/facts.ts';
import { stableId } from '../../model/ids.ts';
import { locatorOf } from '../../model/paths.ts';
import { redactAndCut } from '../../privacy/excerpt.ts';
import type { TrajectoryName, Transcript } from './harness.ts';
import { newRecorderState, Recorder, type RecorderState } from './recorder.ts';

/** By trajectory, in order of first appearance. */
export type RecordingState = Record<string, { name: TrajectoryName; recorder: RecorderState }>;

const MAX_KEY_LENGTH = 200;

const isUuid = (text: string): boolean => /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** One read of one file: gives each trajectory in it a recorder, and gathers their fragments. */
export class Recording implements Transcript {
  readonly complaints: Problem[] = [];
  private readonly recorders = new Map<string, Recorder>();

  constructor(
    readonly path: string,
    private readonly harness: Harness,
    private readonly state: RecordingState,
    private readonly seed: number,
  ) {}

  trajectory(name: TrajectoryName): Recorder {
    const slot = `${name.scope ?? ''}/${name.key}`;
    return entryOf(this.recorders, slot, () => {
      this.state[slot] ??= { name, recorder: newRecorderState() };
      return new Recorder(this.state[slot].recorder, this.seed);
    });
  }

  complain(cause: string): void {
    this.complaints.push({ cause });
  }

  /** Notes an unreadable line on the file's own trajectory. False if the file has shown none yet. */
  damage(line: number, cause: string): boolean {
    const names = Object.values(this.state).map(({ name }) => name);
    const own = names.findLast((name) => !name.parentKey) ?? names[0];
    if (own) this.trajectory(own).damage(line, cause);
    return Boolean(own);
  }

  fragments(pass: string | null): Fragment[] {
    const locator = locatorOf(this.path);
    return [...this.recorders].flatMap(([slot, recorder]): Fragment[] => {
      const recorded = recorder.finish();
      const name = this.state[slot]?.name;
      if (!recorded || !name) return [];
      // A file named for one session may begin with another's history, which a pointer to the file does not mean.
      const located = !name.parentKey && (locator === name.key || !isUuid(locator));
      const identity = {
        id: stableId(this.harness, name.scope, name.key),
        parentId: name.parentKey ? stableId(this.harness, undefined, name.parentKey) : null,
      };
      return [
        {
          ...identity,
          harness: this.harness,
          key: redactAndCut(name.key, MAX_KEY_LENGTH),
          locator: located ? locator : null,
          pass,
          ...recorded,
        },
      ];
    });
  }
}

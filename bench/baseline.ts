import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryOf } from '../src/model/collections.ts';
import type { Dataset } from './datasets.ts';
import { medianTime, run } from './measure.ts';

/** Times gptme-sessions on a dataset, once for all stores. It needs python3 and click. */
export class Baseline {
  private readonly source: string;
  private readonly scratch: string;
  private readonly durations = new Map<string, Promise<number>>();

  constructor(
    checkout: string,
    private readonly dataset: Dataset,
  ) {
    this.source = join(checkout, 'packages', 'gptme-sessions', 'src');
    if (!existsSync(this.source)) throw new Error(`${checkout} is not a checkout of gptme/gptme-contrib.`);
    this.scratch = join(dataset.folder, 'baseline');
  }

  /** It looks only in the harnesses' usual folders, so the transcripts' folder must be laid out as a home is. */
  sync(): Promise<number> {
    const store = join(this.scratch, 'store');
    return this.time(['--sessions-dir', store, 'sync', '--signals', '--since', '36500d'], () =>
      rmSync(store, { recursive: true, force: true }),
    );
  }

  /** Both are undefined for a dataset without records, which are all that they read. */
  stats(): Promise<number> | undefined {
    const [records] = this.dataset.records;
    return records ? this.time(['--sessions-dir', dirname(records), 'stats', '--since', '7d']) : undefined;
  }

  blame(path: string): Promise<number> | undefined {
    const [records] = this.dataset.records;
    return records ? this.time(['blame', path, '--records', records]) : undefined;
  }

  private time(args: string[], reset = (): void => {}): Promise<number> {
    const env = {
      PATH: process.env.PATH,
      HOME: this.dataset.trajectories,
      PYTHONPATH: this.source,
      PYTHONPYCACHEPREFIX: join(this.scratch, 'bytecode'),
    };
    const invoke = (given: string[]) =>
      run('python3', ['-m', 'gptme_sessions.cli', ...given], { cwd: this.dataset.repositories[0], env });
    return entryOf(this.durations, args.join(' '), async () => {
      // Compiles it, as installing would have.
      await invoke(['--help']);
      return medianTime(() => {
        reset();
        return invoke(args);
      });
    });
  }
}

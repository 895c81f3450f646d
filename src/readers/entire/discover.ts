import type { KnownSource } from '../../model/batch.ts';
import { locate, topOf } from '../git/clone.ts';
import { isCheckpointRef, refsOf } from '../git/refs.ts';
import { orNothing } from '../git/run.ts';

/** The clone that a folder is in, if it holds Entire's checkpoints: it brings its own transcripts. */
export async function checkpointedClone(folder: string): Promise<KnownSource[]> {
  const refs = topOf(folder) ? await orNothing(refsOf(folder)) : undefined;
  if (!refs?.some(isCheckpointRef)) return [];
  return [{ kind: 'repository', path: (await locate(folder)).main, origin: 'discovered' }];
}

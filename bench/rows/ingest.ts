import { packagePath } from '../../src/package-root.ts';
import { bytesUnder, medianTime, run, timed } from '../measure.ts';
import { againstBaseline, type Figure, megabytes, percent, rounded, time } from '../report.ts';
import type { Bench } from './bench.ts';

export async function* firstIngest({ dataset, receipts, baseline }: Bench): AsyncGenerator<Figure> {
  const { trajectories } = dataset;
  const transcripts = bytesUnder(trajectories, '.jsonl');
  const floor = await medianTime(() => run(process.execPath, [packagePath('bench', 'parse-floor.mjs'), trajectories]));
  // It flushes its store for each transcript, so on very many short ones it would time the disk.
  const rival = dataset.sessions ? undefined : await baseline?.sync();
  await receipts.empty();
  const before = await receipts.storeBytes();
  let memory = 0;
  const duration = await timed(async () => {
    memory = await receipts.ingest();
  });
  const growth = (await receipts.storeBytes()) - before;
  yield {
    work: 'First ingest',
    result: `${time(duration)}, ${rounded(duration / floor)} floors of ${time(floor)}${againstBaseline(duration, rival)}`,
    duration,
  };
  yield { work: 'Peak memory of ingest', result: megabytes(memory) };
  yield {
    work: 'Growth of the database',
    result: `${megabytes(growth)}, ${percent(growth / transcripts)} of ${megabytes(transcripts)}`,
  };
}

export async function* idleIngest({ receipts }: Bench): AsyncGenerator<Figure> {
  // A kept fleet may have grown under the other store.
  await receipts.run(['ingest']);
  yield { work: 'Ingest with nothing new', result: time(await medianTime(() => receipts.run(['ingest']))) };
}

import { percentile, sample, timed } from '../measure.ts';
import { againstBaseline, type Figure, time } from '../report.ts';
import type { Ingested, Served } from './bench.ts';

const RUNS = 7;

/** Whole processes. Each run asks something new, so that a server's cache does not answer it. */
export async function* commands(bench: Ingested | Served): AsyncGenerator<Figure> {
  const { dataset, receipts, baseline, subjects } = bench;
  const figure = async (argsOf: (turn: number) => string[], rival?: number): Promise<Figure> => {
    const duration = percentile(await sample(RUNS, (turn) => timed(() => receipts.run(argsOf(turn)))), 0.5);
    return {
      work: `\`receipts ${argsOf(0)[0]}\`, ${'api' in bench ? '' : 'no '}\`serve\` running`,
      result: time(duration) + againstBaseline(duration, rival),
    };
  };
  yield await figure(
    (turn) => ['vitals', '--until', new Date(subjects.to + turn + 1).toISOString()],
    await baseline?.stats(),
  );
  const [file] = subjects.files;
  if (!file) return;
  const path = dataset.fleet?.hotFile ?? file.path;
  const target = dataset.repositories.length === 1 ? [path] : [path, '--repository', file.repository];
  yield await figure((turn) => ['blame', ...target, '--limit', String(10 + turn)], await baseline?.blame(path));
}

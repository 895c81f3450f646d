import { percentile, sample, timed } from '../measure.ts';
import { type Figure, time } from '../report.ts';

/** Sends one request, or gives undefined if it has nothing more to ask. */
export type Request = (turn: number) => Promise<unknown> | undefined;

/** One request at a time. A tenth more are sent first and not counted, for the server to compile the query. */
export async function latency(work: string, most: number, request: Request): Promise<Figure> {
  let turn = 0;
  const measure = async (): Promise<number | undefined> => {
    let sent: Promise<unknown> | undefined;
    const duration = await timed(async () => {
      sent = request(turn++);
      await sent;
    });
    return sent && duration;
  };
  await sample(most / 10, measure);
  const durations = await sample(most, measure);
  const [p95, median] = [0.95, 0.5].map((share) => time(percentile(durations, share)));
  return {
    work,
    result: durations.length ? `p95 ${p95}, median ${median}, of ${durations.length}` : 'too little data',
  };
}

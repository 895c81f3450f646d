import { setTimeout as sleep } from 'node:timers/promises';
import { isPresent } from '../../src/model/collections.ts';
import { MINUTE } from '../../src/model/time.ts';
import { addSession } from '../fleet.ts';
import { percentile, timed } from '../measure.ts';
import { type Figure, time } from '../report.ts';
import type { Served } from './bench.ts';

const RUNS = 5;
const POLL = 20;
/** For the worker to finish with one session before the next comes. */
const PAUSE = 500;

const CREDIT = 'query($sha: String!) { commit(sha: $sha) { sessions { nodes { key reward { value } } } } }';

interface Credit {
  commit: { sessions: { nodes: { key: string; reward: { value: number | null } }[] } } | null;
}

/** From when a session's commit, transcript and record are on disk, with `serve` watching them. */
export async function* update({ dataset: { fleet }, api }: Served): AsyncGenerator<Figure> {
  if (!fleet) return;
  const untilRewarded = async ({ key, sha }: { key: string; sha: string }): Promise<void> => {
    for (const deadline = Date.now() + 2 * MINUTE; Date.now() < deadline; await sleep(POLL)) {
      const { commit } = await api.ask<Credit>(CREDIT, { sha });
      if (commit?.sessions.nodes.some((session) => session.key === key && isPresent(session.reward.value))) return;
    }
    throw new Error(`Session ${key} got no reward for ${sha}.`);
  };
  const durations: number[] = [];
  while (durations.length < RUNS) {
    const added = addSession(fleet);
    durations.push(await timed(() => untilRewarded(added)));
    await sleep(PAUSE);
  }
  const duration = percentile(durations, 0.5);
  yield {
    work: 'A new session and its commit, visible with the reward',
    result: `${time(duration)}, at worst ${time(percentile(durations, 1))}`,
    duration,
  };
}

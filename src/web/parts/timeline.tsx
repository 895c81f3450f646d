import type { VNode } from 'preact';
import { commitHref, sessionHref } from '../address.ts';
import { duration, hueOf, moment, shortKey, shortSha } from '../format.ts';
import type { SessionRowFragment } from '../operations.generated.ts';
import { Card } from './layout.tsx';
import { type Bar, layOut } from './timeline-layout.ts';

/** Its links are no tab stops: the table beneath leads to the same places. */
function SessionBar({ bar: { session, lane, left, right, reach, commits } }: { bar: Bar }): VNode {
  const { id, key, model, startedAt, endedAt } = session;
  return (
    <div class="lane" style={{ '--hue': hueOf(id), '--lane': lane }}>
      <span class="reach" style={{ left: reach.left, width: reach.right - reach.left }} />
      <a
        class="bar"
        href={sessionHref(id)}
        tabIndex={-1}
        title={[key, model, moment(startedAt), duration(startedAt, endedAt)].filter(Boolean).join(' · ')}
        style={{ left, width: right - left }}
      >
        <span>{shortKey(key)}</span>
      </a>
      {commits.map(({ sha, subject, x }) => (
        <a key={sha} class="dot" href={commitHref(sha)} tabIndex={-1} title={subject} style={{ left: x }}>
          <span class="unseen">Commit {shortSha(sha)}</span>
        </a>
      ))}
    </div>
  );
}

export function Timeline({ sessions }: { sessions: SessionRowFragment[] }): VNode {
  const { bars, ticks, lanes, width } = layOut(sessions);
  return (
    <Card
      title="Timeline"
      note="A bar is a session, and a dot a commit that it has credit for. Order and overlap are exact; long stretches are shortened. Earlier work is to the left."
    >
      <div class="timeline">
        <div style={{ minWidth: width, '--lanes': lanes }}>
          {ticks.map(({ x, day, time }) => (
            <span key={x} class={day ? 'tick day' : 'tick'} style={{ left: x }}>
              <b>{day}</b> {time}
            </span>
          ))}
          {bars.map((bar) => (
            <SessionBar key={bar.session.id} bar={bar} />
          ))}
        </div>
      </div>
    </Card>
  );
}

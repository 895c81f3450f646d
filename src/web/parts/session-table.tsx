import type { VNode } from 'preact';
import { sessionHref } from '../address.ts';
import { decimal, duration, moment, NONE, words } from '../format.ts';
import type { SessionRowFragment } from '../operations.generated.ts';
import { Table } from './layout.tsx';
import { Changes, SessionLink } from './names.tsx';
import { Term } from './terms.tsx';

export const SessionTable = ({ sessions }: { sessions: SessionRowFragment[] }): VNode => (
  <Table columns={['Session', 'Prompt', 'Outcome', 'Commits', 'Lines', 'Reward', 'Started (UTC)', 'Ran']}>
    {sessions.map((session) => (
      <tr key={session.id}>
        <td>
          <SessionLink session={session} />
        </td>
        <td class="wide">
          <a class="quiet" href={sessionHref(session.id)} tabIndex={-1}>
            {session.prompt ?? NONE}
          </a>
          <div class="note">{[session.harness, session.model, session.category].filter(Boolean).join(' · ')}</div>
        </td>
        <td>{session.running ? <span class="badge">running</span> : <Term of="Outcome" value={session.outcome} />}</td>
        <td>{session.deliverables.commits.totalCount || NONE}</td>
        <td>
          <Changes of={session} />
        </td>
        <td title={session.reward.exclusions.map(words).join(', ')}>{decimal(session.reward.value)}</td>
        <td class="note">{moment(session.startedAt)}</td>
        <td class="note">{duration(session.startedAt, session.endedAt)}</td>
      </tr>
    ))}
  </Table>
);

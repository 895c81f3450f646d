import type { VNode } from 'preact';
import { useAnswer } from '../api.ts';
import { count, percent } from '../format.ts';
import { AuditDocument, type AuditQuery } from '../operations.generated.ts';
import { Claims } from './evidence.tsx';
import { Card } from './layout.tsx';
import { Empty, Loaded } from './states.tsx';

function Comparison({ audit }: AuditQuery): VNode {
  const bars: [name: string, commits: number, colour: string][] = [
    ['Claimed', audit.commitClaims, '--amber'],
    ['Distinct', audit.uniqueCommits, '--neutral'],
    ['Credited', audit.creditedCommits, '--accent'],
  ];
  const most = Math.max(1, ...bars.map(([, commits]) => commits));
  return (
    <>
      <dl class="bars">
        {bars.map(([name, commits, colour]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd style={{ '--size': percent(commits / most), '--colour': `var(${colour})` }}>{count(commits)}</dd>
          </div>
        ))}
      </dl>
      <p class="row">
        <span class="badge good">{count(audit.confirmedClaims)} confirmed</span>
        <span class="badge bad">{count(audit.refutedClaims)} refuted</span>
        <span class="badge doubtful">{count(audit.unverifiableClaims)} unverifiable</span>
      </p>
      <Claims claims={audit.claims.nodes} />
      {audit.refutedClaims > audit.claims.nodes.length && (
        <p class="note">
          <code>receipts audit</code> lists the rest.
        </p>
      )}
    </>
  );
}

export const AuditCard = (period: { since: string; until: string }): VNode => (
  <Card title="Claimed against credited" note="Commits that session records list, in all repositories.">
    <Loaded request={useAnswer(AuditDocument, period)}>
      {({ audit }) =>
        audit.records ? (
          <Comparison audit={audit} />
        ) : (
          <Empty title="No session records in this window">
            If a launcher keeps them, check its claims with <code>receipts ingest --records FILE</code>.
          </Empty>
        )
      }
    </Loaded>
  </Card>
);

import type { VNode } from 'preact';
import { useAnswer } from '../api.ts';
import { count, decimal, duration, moment } from '../format.ts';
import { SessionDocument, type SessionQuery } from '../operations.generated.ts';
import { Conversation } from '../parts/conversation.tsx';
import { DeliverablesCard } from '../parts/deliverables.tsx';
import { Card, Facts, Heading } from '../parts/layout.tsx';
import { CallLink, CommitLink, SessionLink } from '../parts/names.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { ExplainedTerm, Term } from '../parts/terms.tsx';

type Props = { session: NonNullable<SessionQuery['session']> };

const Reward = ({ session: { reward, grades } }: Props): VNode => (
  <Card title="Reward">
    <p class="figure">{reward.value === null ? 'None' : decimal(reward.value)}</p>
    {reward.exclusions.map((reason) => (
      <ExplainedTerm key={reason} of="RewardExclusion" value={reason} />
    ))}
    {grades.length > 0 && (
      <div>
        <h3>Grades</h3>
        <ul class="list">
          {grades.map(({ dimension, score, state, grader, reason }) => (
            <li key={dimension}>
              <p class="row">
                <span class="grow">
                  {dimension} <span class="note">by {grader}</span>
                </span>
                {decimal(score)} <Term of="GradeState" value={state} />
              </p>
              {reason && <p class="note">{reason}</p>}
            </li>
          ))}
        </ul>
      </div>
    )}
  </Card>
);

function Context({ session }: Props): VNode {
  const { usage, parent } = session;
  const input = usage ? usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens : 0;
  return (
    <Card title="Context">
      <Facts
        of={{
          Outcome: <Term of="Outcome" value={session.outcome} />,
          'Record says': session.claimedOutcome,
          Binding: <ExplainedTerm of="Binding" value={session.binding} />,
          Category: session.category,
          'Run type': session.runType,
          Repository: session.repositories.map(({ name }) => name).join(', '),
          Branch: session.branch,
          Folder: session.workingDirectory,
          Journal: session.journalPath,
          Tokens: usage && `${count(input)} in, ${count(usage.outputTokens)} out`,
          Parent: parent && <SessionLink session={parent} />,
          Subagents: session.subagents.nodes.map((subagent) => <SessionLink key={subagent.id} session={subagent} />),
        }}
      />
    </Card>
  );
}

const Findings = ({ session: { findings } }: Props): VNode => (
  <Card title="Findings">
    <ul class="list bounded">
      {findings.map(({ kind, summary, commit, toolCall }, index) => (
        <li key={index}>
          <Term of="FindingKind" value={kind} /> {summary} {commit && <CommitLink sha={commit.sha} />}{' '}
          <CallLink call={toolCall} />
        </li>
      ))}
    </ul>
  </Card>
);

function Session({ session }: Props): VNode {
  const { id, key, harness, model, startedAt, endedAt, running, prompt } = session;
  const when = [startedAt && `${moment(startedAt)} UTC`, running ? 'running' : duration(startedAt, endedAt)];
  return (
    <>
      <Heading title={`Session ${key}`} note={[harness, model, ...when].filter(Boolean).join(' · ')} />
      <div class="with-aside">
        <div class="stack">
          {prompt && <blockquote class="prose">{prompt}</blockquote>}
          {session.findings.length > 0 && <Findings session={session} />}
          <DeliverablesCard of={session.deliverables} />
          <Conversation id={id} calls={session.toolCalls.totalCount} />
        </div>
        <aside class="stack">
          <Reward session={session} />
          <Context session={session} />
        </aside>
      </div>
    </>
  );
}

export const SessionPage = ({ name }: { name: string }): VNode => (
  <Loaded request={useAnswer(SessionDocument, { key: name })}>
    {({ session }) =>
      session ? (
        <Session session={session} />
      ) : (
        <Empty title="There is no such session">
          It may not have been ingested yet. Look through the <a href="#/sessions">sessions</a>.
        </Empty>
      )
    }
  </Loaded>
);

import type { VNode } from 'preact';
import { fileHref } from '../address.ts';
import { useAnswer } from '../api.ts';
import { date, moment, shortSha, words } from '../format.ts';
import { CommitDocument, type CommitQuery } from '../operations.generated.ts';
import { standingOf } from '../parts/commit-table.tsx';
import { DiffCard } from '../parts/diff.tsx';
import { Evidence } from '../parts/evidence.tsx';
import { Card, Facts, Heading } from '../parts/layout.tsx';
import { Changes, CommitLink, SessionLink } from '../parts/names.tsx';
import { Empty, Loaded, Rest } from '../parts/states.tsx';
import { Term } from '../parts/terms.tsx';

type Props = { commit: NonNullable<CommitQuery['commit']> };

const Links = ({ commit: { links, corrections } }: Props): VNode => (
  <Card title="Sessions and evidence">
    {links.edges.map((link) => (
      <Evidence key={link.node.id} link={link} />
    ))}
    {!links.edges.length && (
      <Empty title="Unknown">
        No session is shown to be behind this commit. If an agent made it, add its transcripts with{' '}
        <code>receipts ingest --trajectories DIR</code>.
      </Empty>
    )}
    {corrections.map(({ verdict, session, author, at, reason }, index) => (
      <p key={index} class="row">
        <Term of="CorrectionVerdict" value={verdict} /> {session && <SessionLink session={session} />} {reason}
        <span class="note">{[author, date(at)].filter(Boolean).join(', ')}</span>
      </p>
    ))}
  </Card>
);

const Files = ({ commit: { sha, files } }: Props): VNode => (
  <Card title="Files">
    <ul class="list bounded">
      {files.edges.map((edge) => (
        <li key={fileHref(edge.node)} class="row">
          <a class="grow path" href={fileHref(edge.node, edge.status === 'DELETED' ? `${sha}^` : sha)}>
            {edge.node.path}
          </a>
          {edge.status !== 'MODIFIED' && <span class="badge">{words(edge.status)}</span>}
          <Changes of={edge} />
        </li>
      ))}
    </ul>
    <Rest of={files} />
  </Card>
);

function Commit({ commit }: Props): VNode {
  const { sha, subject, message, supersededBy, revertedBy, pullRequest } = commit;
  return (
    <>
      <Heading title={subject} note={`${shortSha(sha)} · ${commit.authorName} · ${moment(commit.authoredAt)} UTC`} />
      <div class="with-aside">
        <div class="stack">
          {message.trim() !== subject && <blockquote class="prose">{message.replace(subject, '').trim()}</blockquote>}
          <Links commit={commit} />
          {commit.files.totalCount > 0 && <DiffCard sha={sha} />}
        </div>
        <aside class="stack">
          <Card title="Commit">
            <Facts
              of={{
                SHA: <code>{sha}</code>,
                Repository: commit.repositories.map(({ name }) => name).join(', '),
                Standing: standingOf(commit) || 'on the default branch',
                'Lives on as': supersededBy && <CommitLink sha={supersededBy.sha} />,
                'Reverted by': revertedBy && <CommitLink sha={revertedBy.sha} />,
                'Pull request': pullRequest && `#${pullRequest}`,
                Parents: commit.parents.map((parent) => <CommitLink key={parent.sha} sha={parent.sha} />),
              }}
            />
          </Card>
          {commit.files.totalCount > 0 && <Files commit={commit} />}
        </aside>
      </div>
    </>
  );
}

export const CommitPage = ({ sha }: { sha: string }): VNode => (
  <Loaded request={useAnswer(CommitDocument, { sha })}>
    {({ commit }) =>
      commit ? (
        <Commit commit={commit} />
      ) : (
        <Empty title="There is no such commit">
          If it is new, fetch it and run <code>receipts ingest</code>. Or look through the{' '}
          <a href="#/commits">commits</a>.
        </Empty>
      )
    }
  </Loaded>
);

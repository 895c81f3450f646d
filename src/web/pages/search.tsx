import type { VNode } from 'preact';
import { useParams } from '../address.ts';
import { useAnswer } from '../api.ts';
import { FindCommitDocument, FindSessionDocument } from '../operations.generated.ts';
import { CommitTable } from '../parts/commit-table.tsx';
import { FileList } from '../parts/file-list.tsx';
import { Card, Heading } from '../parts/layout.tsx';
import { SessionTable } from '../parts/session-table.tsx';
import { Empty, Loaded } from '../parts/states.tsx';

const FoundCommit = ({ sha }: { sha: string }): VNode => (
  <Loaded request={useAnswer(FindCommitDocument, { sha })}>
    {({ commit }) =>
      commit ? (
        <Card title="Commit">
          <CommitTable commits={[commit]} />
        </Card>
      ) : (
        <p class="note">No commit's SHA starts with that.</p>
      )
    }
  </Loaded>
);

const FoundSession = ({ name }: { name: string }): VNode => (
  <Loaded request={useAnswer(FindSessionDocument, { key: name })}>
    {({ session }) =>
      session && (
        <Card title="Session">
          <SessionTable sessions={[session]} />
        </Card>
      )
    }
  </Loaded>
);

export function SearchPage(): VNode {
  const { q = '' } = useParams();
  const noFile = (
    <Empty title="No file's path holds that">
      Search finds any part of a path, and the start of a commit's SHA or of a session's key.
    </Empty>
  );
  return (
    <>
      <Heading title={`Search for ${q}`} />
      <FoundSession name={q} />
      {/^[0-9a-f]{4,64}$/i.test(q) && <FoundCommit sha={q} />}
      <FileList part={q} otherwise={noFile} />
    </>
  );
}

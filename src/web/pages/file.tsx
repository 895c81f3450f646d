import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { fileHref, useParams } from '../address.ts';
import { useAnswer, useListing } from '../api.ts';
import { moment } from '../format.ts';
import { BlameDocument, FileDocument, FileHistoryDocument, type FileQuery } from '../operations.generated.ts';
import { Blame } from '../parts/blame.tsx';
import { CommitTable } from '../parts/commit-table.tsx';
import { Field, Filters } from '../parts/filters.tsx';
import { Card, Heading } from '../parts/layout.tsx';
import { SessionLink } from '../parts/names.tsx';
import { Empty, Loaded, ShowMore } from '../parts/states.tsx';

type Props = { file: NonNullable<FileQuery['file']> };

function History({ file }: Props): VNode {
  const variables = { path: file.path, repository: file.repository.id };
  const listing = useListing(FileHistoryDocument, variables, (data) => data.file?.commits);
  return (
    <Card title="History">
      <Loaded request={listing}>
        {(commits) =>
          commits.length ? <CommitTable commits={commits} file={file} /> : <p class="note">No commit has changed it.</p>
        }
      </Loaded>
      <ShowMore listing={listing} />
    </Card>
  );
}

const Uncommitted = ({ file }: Props): VNode => (
  <Card title="Edits that no commit shows">
    <ul class="list">
      {file.uncommitted.edges.map(({ at, node }) => (
        <li key={node.id} class="row">
          <SessionLink session={node} />
          <span class="grow note">{node.model}</span>
          <span class="note">{moment(at)}</span>
        </li>
      ))}
    </ul>
  </Card>
);

function File({ file }: Props): VNode {
  const { rev = 'HEAD' } = useParams();
  const history = useRef<HTMLDivElement>(null);
  const version = { path: file.path, repository: file.repository.id, rev };
  return (
    <>
      <Heading title={file.path} note={`In ${file.repository.name}, as of ${rev}`}>
        <Filters>
          <Field label="Revision" name="rev" example="HEAD" />
          <button type="button" onClick={() => history.current?.scrollIntoView()}>
            History ↓
          </button>
        </Filters>
      </Heading>
      <Loaded request={useAnswer(BlameDocument, version)} advice="The file's history is below.">
        {(data) => <Blame file={version} ranges={data.file?.blame ?? []} />}
      </Loaded>
      <div ref={history}>
        <History file={file} />
      </div>
      {file.uncommitted.edges.length > 0 && <Uncommitted file={file} />}
    </>
  );
}

export function FilePage(): VNode {
  const { path = '', repository } = useParams();
  return (
    <Loaded request={useAnswer(FileDocument, { path, repository })}>
      {({ file }) =>
        file ? (
          <File key={fileHref(file)} file={file} />
        ) : (
          <Empty title="There is no such file">
            A path starts at its repository's root. Look through the <a href="#/files">files</a>.
          </Empty>
        )
      }
    </Loaded>
  );
}

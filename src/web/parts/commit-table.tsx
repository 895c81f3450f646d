import type { VNode } from 'preact';
import { commitHref, type FileName, fileHref } from '../address.ts';
import { moment } from '../format.ts';
import type { CommitRowFragment } from '../operations.generated.ts';
import { Table } from './layout.tsx';
import { Changes, CommitLink, SessionLink } from './names.tsx';
import { Term } from './terms.tsx';

export function standingOf({ supersededBy, revertedBy, dropped, onDefaultBranch }: CommitRowFragment): string {
  if (supersededBy) return 'rewritten';
  if (revertedBy) return 'reverted';
  if (dropped) return 'dropped';
  return onDefaultBranch ? '' : 'on a branch';
}

/** With a file, each row also leads to its blame as of that commit. */
export const CommitTable = ({ commits, file }: { commits: CommitRowFragment[]; file?: FileName }): VNode => (
  <Table columns={['Commit', 'Subject', 'Sessions', 'Lines', 'Authored (UTC)', ...(file ? ['File'] : [])]}>
    {commits.map((commit) => (
      <tr key={commit.sha}>
        <td>
          <CommitLink sha={commit.sha} />
        </td>
        <td class="wide">
          {standingOf(commit) && <span class="badge">{standingOf(commit)}</span>}{' '}
          <a class="quiet" href={commitHref(commit.sha)} tabIndex={-1}>
            {commit.subject}
          </a>
        </td>
        <td>
          {commit.sessions.edges.map(({ level, node }) => (
            <div key={node.id}>
              <SessionLink session={node} /> <Term of="ConfidenceLevel" value={level} />
            </div>
          ))}
          {!commit.sessions.edges.length && <span class="note">unknown</span>}
        </td>
        <td>
          <Changes of={commit} />
        </td>
        <td class="note">{moment(commit.authoredAt)}</td>
        {file && (
          <td>
            <a href={fileHref(file, commit.sha)} onClick={() => scrollTo(0, 0)}>
              Blame here
            </a>
          </td>
        )}
      </tr>
    ))}
  </Table>
);

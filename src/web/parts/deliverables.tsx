import type { VNode } from 'preact';
import { fileHref } from '../address.ts';
import type { ActionFragment, DeliveryFragment, SessionQuery } from '../operations.generated.ts';
import { Claims } from './evidence.tsx';
import { Card } from './layout.tsx';
import { CallLink, Changes, CommitLink } from './names.tsx';
import { Rest } from './states.tsx';
import { Term } from './terms.tsx';

type Deliverables = NonNullable<SessionQuery['session']>['deliverables'];

function Commits({
  title,
  of,
}: {
  title: string;
  of: { totalCount: number; edges: DeliveryFragment[] };
}): VNode | null {
  if (!of.totalCount) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul class="list bounded">
        {of.edges.map((edge) => (
          <li key={edge.node.sha} class="row">
            <CommitLink sha={edge.node.sha} />
            <span class="grow">{edge.node.subject}</span>
            <Changes of={edge} />
            <Term of="AttributionMethod" value={edge.method} />
            <Term of="ConfidenceLevel" value={edge.level} />
          </li>
        ))}
      </ul>
      <Rest of={of} />
    </div>
  );
}

function Actions({ title, of }: { title: string; of: ActionFragment[] }): VNode | null {
  if (!of.length) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul class="list bounded">
        {of.map(({ action, number, toolCall }, index) => (
          <li key={index} class="row">
            <span class="grow">
              {action} {number && `#${number}`}
            </span>
            <CallLink call={toolCall} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function DeliverablesCard({ of }: { of: Deliverables }): VNode {
  const { commits, hints, files, pullRequests, issues, droppedClaims } = of;
  const delivered = commits.totalCount + files.totalCount + pullRequests.length + issues.length > 0;
  return (
    <Card title="Deliverables" note={!delivered && 'It is not shown to have produced anything.'}>
      <Commits title="Commits" of={commits} />
      {files.totalCount > 0 && (
        <div>
          <h3>Files</h3>
          <ul class="list bounded">
            {files.edges.map((edge) => (
              <li key={fileHref(edge.node)} class="row">
                <a class="grow path" href={fileHref(edge.node)}>
                  {edge.node.path}
                </a>
                {edge.committed ? <Changes of={edge} /> : <span class="badge doubtful">not committed</span>}
              </li>
            ))}
          </ul>
          <Rest of={files} />
        </div>
      )}
      <Actions title="Pull requests" of={pullRequests} />
      <Actions title="Issues" of={issues} />
      <Commits title="Hints, which earn nothing" of={hints} />
      {droppedClaims.length > 0 && (
        <div>
          <h3>Claims without credit</h3>
          <Claims claims={droppedClaims} />
        </div>
      )}
    </Card>
  );
}

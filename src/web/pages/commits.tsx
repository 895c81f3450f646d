import type { VNode } from 'preact';
import { useParams } from '../address.ts';
import { useListing } from '../api.ts';
import { counted } from '../format.ts';
import { CommitsDocument } from '../operations.generated.ts';
import { CommitTable } from '../parts/commit-table.tsx';
import { Choice, Filters, NoneFound, WorkFilters, workFilterOf } from '../parts/filters.tsx';
import { Heading } from '../parts/layout.tsx';
import { Loaded, ShowMore } from '../parts/states.tsx';

const CREDIT: [string, string][] = [
  ['', 'Any'],
  ['yes', 'Credited'],
  ['no', 'Unattributed'],
];

export function CommitsPage(): VNode {
  const params = useParams();
  const filter = { ...workFilterOf(params), credited: params.credited ? params.credited === 'yes' : undefined };
  const listing = useListing(CommitsDocument, { filter }, ({ commits }) => commits);
  return (
    <>
      <Heading title="Commits" note={listing.data ? counted(listing.total, 'commit') : '…'} />
      <Filters>
        <WorkFilters />
        <Choice label="Credit" name="credited" options={CREDIT} />
      </Filters>
      <Loaded request={listing}>
        {(commits) =>
          commits.length ? (
            <section class="card" aria-label="Commits" aria-busy={listing.busy}>
              <CommitTable commits={commits} />
              <ShowMore listing={listing} />
            </section>
          ) : (
            <NoneFound things="commits" flag="--repo DIR" />
          )
        }
      </Loaded>
    </>
  );
}

import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { fileHref } from '../address.ts';
import { useListing } from '../api.ts';
import { FilesDocument } from '../operations.generated.ts';
import { Loaded } from './states.tsx';

const SHOWN = 300;

interface FileListProps {
  /** Any part of a path, in any case. */
  part: string;
  repository?: string;
  otherwise: VNode;
}

/** The API filters by a path's start alone, so pages are read until enough paths hold the part. */
export function FileList({ part, repository, otherwise }: FileListProps): VNode {
  const listing = useListing(FilesDocument, { repository }, ({ files }) => files);
  const { data = [], more, busy, error } = listing;
  const found = data.filter(({ path }) => path.toLowerCase().includes(part.toLowerCase()));
  const searching = more && !error && found.length <= SHOWN;
  useEffect(() => {
    if (searching && !busy) more();
  });
  return (
    <Loaded request={searching && !found.length ? { ...listing, data: undefined } : listing}>
      {() =>
        found.length ? (
          <section class="card" aria-label="Files">
            <ul class="list">
              {found.slice(0, SHOWN).map((file) => (
                <li key={file.id} class="row">
                  <a class="grow path" href={fileHref(file)}>
                    {file.path}
                  </a>
                  <span class="note">{file.repository.name}</span>
                </li>
              ))}
            </ul>
            {found.length > SHOWN && <p class="more">These are the first {SHOWN}. Type more of the path.</p>}
          </section>
        ) : (
          otherwise
        )
      }
    </Loaded>
  );
}

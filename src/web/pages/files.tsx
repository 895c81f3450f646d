import type { VNode } from 'preact';
import { useParams } from '../address.ts';
import { FileList } from '../parts/file-list.tsx';
import { Field, Filters, NoneFound, RepositoryChoice } from '../parts/filters.tsx';
import { Heading } from '../parts/layout.tsx';

export function FilesPage(): VNode {
  const { q = '', repository } = useParams();
  return (
    <>
      <Heading title="Files" note="Every file that a commit has changed. Open one to see who wrote each line.">
        <Filters>
          <RepositoryChoice />
          <Field label="Path contains" name="q" example="Any" />
        </Filters>
      </Heading>
      <FileList part={q} repository={repository} otherwise={<NoneFound things="files" flag="--repo DIR" />} />
    </>
  );
}

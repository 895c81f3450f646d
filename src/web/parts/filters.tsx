import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hrefTo, type Params, setParams, useParams, usePath } from '../address.ts';
import { startOfDay } from '../format.ts';
import { useStore } from '../store.ts';
import { Empty } from './states.tsx';

// Each control is one value of the address.

interface Control {
  label: string;
  name: string;
}

export const Filters = ({ children }: { children: ComponentChildren }): VNode => <div class="filters">{children}</div>;

/** It applies on Enter, or when it loses the focus. */
export function Field({ label, name, example, type }: Control & { example?: string; type?: 'date' }): VNode {
  const applied = useParams()[name] ?? '';
  const [draft, setDraft] = useState(applied);
  useEffect(() => setDraft(applied), [applied]);
  return (
    <label>
      {label}
      <input
        type={type}
        value={draft}
        placeholder={example}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value.trim() })}
      />
    </label>
  );
}

/** The option whose value is empty is the default. */
export function Choice({ label, name, options }: Control & { options: [value: string, text: string][] }): VNode {
  const chosen = useParams()[name] ?? '';
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return (
    <label>
      {label}
      <select value={chosen} onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}>
        {all.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function RepositoryChoice(): VNode | null {
  const ingested = useStore().data?.data.repositories.nodes.filter(({ ingested }) => ingested) ?? [];
  const { repository } = useParams();
  if (ingested.length < 2 && !repository) return null;
  const options = ingested.map(({ id, name }): [string, string] => [id, name]);
  return <Choice label="Repository" name="repository" options={[['', 'All'], ...options]} />;
}

/** What sessions and commits are both filtered by. */
export const WorkFilters = (): VNode => (
  <>
    <RepositoryChoice />
    <Field label="Harness" name="harness" example="Any" />
    <Field label="Model" name="model" example="Any" />
    <Field label="Category" name="category" example="Any" />
    <Field label="Path starts with" name="under" example="Any" />
    <Field label="From" name="from" type="date" />
    <Field label="To" name="to" type="date" />
  </>
);

export const workFilterOf = ({ repository, harness, model, category, under, from, to }: Params): Params => ({
  repository,
  harness,
  model,
  category,
  pathPrefix: under,
  since: startOfDay(from),
  until: startOfDay(to, 1),
});

/** `flag` is how `receipts ingest` is told of such things. */
export function NoneFound({ things, flag }: { things: string; flag: string }): VNode {
  const [path] = usePath();
  return Object.keys(useParams()).length ? (
    <Empty title={`No ${things} match`}>
      Loosen the filters, or <a href={hrefTo(path)}>clear them</a>.
    </Empty>
  ) : (
    <Empty title={`No ${things} yet`}>
      Add some with <code>receipts ingest {flag}</code>.
    </Empty>
  );
}

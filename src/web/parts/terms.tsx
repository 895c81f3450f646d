import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { ask } from '../api.ts';
import { words } from '../format.ts';
import { GlossaryDocument } from '../operations.generated.ts';

// The schema describes each enum value, so the page explains them in its words.

export interface TermProps {
  /** The enum's name in the schema. */
  of: string;
  value: string;
}

const TONES = new Map(
  Object.entries({
    good: ['PROVEN', 'LIKELY', 'PRODUCTIVE', 'CONFIRMED', 'CLEAN'],
    doubtful: ['WEAK', 'AMBIGUOUS', 'CONTESTED', 'MISSING', 'STALE', 'UNVERIFIABLE'],
    bad: ['FAILED', 'VIOLATED_POLICY', 'REFUTED', 'CONTAMINATED'],
  }).flatMap(([tone, values]) => values.map((value) => [value, tone])),
);

function useMeaning({ of, value }: TermProps): string | undefined {
  const { data } = useQuery({
    queryKey: ['glossary'],
    queryFn: async () => (await ask(GlossaryDocument, {})).data.__schema.types,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const values = data?.find(({ name }) => name === of)?.enumValues;
  return values?.find(({ name }) => name === value)?.description ?? undefined;
}

export const Term = (term: TermProps): VNode => (
  <span class={`badge ${TONES.get(term.value) ?? ''}`} title={useMeaning(term)}>
    {words(term.value)}
  </span>
);

export const ExplainedTerm = (term: TermProps): VNode => (
  <p>
    <Term {...term} /> <span class="note">{useMeaning(term)}</span>
  </p>
);

import type { VNode } from 'preact';
import { useAnswer } from '../api.ts';
import { DiffDocument } from '../operations.generated.ts';
import { Card } from './layout.tsx';
import { Loaded, Withheld } from './states.tsx';

const KINDS: [RegExp, string][] = [
  [/^diff /, 'file'],
  [/^(?:@@|index |(?:\+\+\+|---) (?:"?[ab]\/|\/dev\/null))/, 'note'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
];

const Diff = ({ text, truncated }: { text: string; truncated: boolean }): VNode => (
  <>
    <pre class="diff">
      {text.split('\n').map((line, index) => (
        <span key={index} class={KINDS.find(([start]) => start.test(line))?.[1]}>
          {line}
          {'\n'}
        </span>
      ))}
    </pre>
    {truncated && (
      <p class="note">
        It is cut short here. <code>git show</code> has the rest.
      </p>
    )}
  </>
);

export const DiffCard = ({ sha }: { sha: string }): VNode => (
  <Card title="Diff">
    <Loaded request={useAnswer(DiffDocument, { sha })}>
      {({ commit }) => (commit?.diff ? <Diff {...commit.diff} /> : <Withheld />)}
    </Loaded>
  </Card>
);

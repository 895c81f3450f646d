import type { VNode } from 'preact';
import { commitHref, sessionHref } from '../address.ts';
import { count, hueOf, shortKey, shortSha } from '../format.ts';
import type { CallNameFragment, SessionNameFragment } from '../operations.generated.ts';

interface SessionLinkProps {
  session: SessionNameFragment;
  hue?: number;
}

export const SessionLink = ({ session: { id, key, model }, hue = hueOf(id) }: SessionLinkProps): VNode => (
  <a class="session" href={sessionHref(id)} title={[key, model].filter(Boolean).join(' · ')} style={{ '--hue': hue }}>
    {shortKey(key)}
  </a>
);

export const CommitLink = ({ sha }: { sha: string }): VNode => (
  <a class="sha" href={commitHref(sha)}>
    {shortSha(sha)}
  </a>
);

export const CallLink = ({ call }: { call: CallNameFragment | null }): VNode | null =>
  call?.session ? (
    <a class="call-link" href={sessionHref(call.session.id, call.number)}>
      {call.name} #{call.number} →
    </a>
  ) : null;

export const Changes = ({ of }: { of: { insertions: number; deletions: number } }): VNode | null =>
  of.insertions || of.deletions ? (
    <span class="changes">
      <span class="added">+{count(of.insertions)}</span> <span class="removed">−{count(of.deletions)}</span>
    </span>
  ) : null;

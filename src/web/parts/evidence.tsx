import type { VNode } from 'preact';
import { decimal, percent, shortSha, words } from '../format.ts';
import type { ClaimRowFragment, ConfidenceLevel, LinkFragment } from '../operations.generated.ts';
import { CallLink, CommitLink, SessionLink } from './names.tsx';
import { Term } from './terms.tsx';

export const isCredit = (level: ConfidenceLevel): boolean => level === 'PROVEN' || level === 'LIKELY';

/** A link between a commit and a session, with every reason for it. */
export function Evidence({ link, hue }: { link: LinkFragment; hue?: number }): VNode {
  const { node, level, confidence, share, roles, evidence, checkpointVerdict } = link;
  const figures = isCredit(level)
    ? [roles.map(words).join(' and '), `${percent(share)} of the commit`]
    : ['a hint, which earns nothing'];
  return (
    <div class="evidence">
      <p class="row">
        <SessionLink session={node} hue={hue} />
        <Term of="ConfidenceLevel" value={level} />
        <span class="note">{node.model}</span>
      </p>
      <p class="note">{[`Confidence ${decimal(confidence)}`, ...figures].filter(Boolean).join(' · ')}</p>
      <ul>
        {evidence.map(({ method, summary, toolCall }, index) => (
          <li key={index}>
            <Term of="AttributionMethod" value={method} /> {summary} <CallLink call={toolCall} />
          </li>
        ))}
        {checkpointVerdict && (
          <li>
            An Entire checkpoint claims this link: <Term of="Verdict" value={checkpointVerdict} />
          </li>
        )}
      </ul>
    </div>
  );
}

export const Claims = ({ claims }: { claims: ClaimRowFragment[] }): VNode => (
  <ul class="list">
    {claims.map(({ sha, commit, session, verdict, reason, owners }) => (
      <li key={`${session?.id} ${sha}`}>
        <p class="row">
          {session && <SessionLink session={session} />} claims
          {commit ? <CommitLink sha={commit.sha} /> : <code>{shortSha(sha)}</code>}
          <Term of="Verdict" value={verdict} />
          {owners.length > 0 && 'credit goes to'}
          {owners.map(({ node }) => (
            <SessionLink key={node.id} session={node} />
          ))}
        </p>
        {!owners.length && <p class="note">{reason}</p>}
      </li>
    ))}
  </ul>
);

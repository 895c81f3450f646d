import type { VNode } from 'preact';
import { hrefWith } from '../address.ts';
import { useAnswer } from '../api.ts';
import { date } from '../format.ts';
import { LineDocument, type LineQuery, type SessionNameFragment } from '../operations.generated.ts';
import { CallInput } from './call-input.tsx';
import { Evidence } from './evidence.tsx';
import { Card } from './layout.tsx';
import { CallLink, CommitLink, SessionLink } from './names.tsx';
import { Loaded, Withheld } from './states.tsx';

export interface FileVersion {
  path: string;
  repository: string;
  rev: string;
}

type Origin = NonNullable<LineQuery['file']>['blame'][number];

function Writer({ origin: { session, attribution, fallback }, hue }: { origin: Origin; hue?: number }): VNode {
  if (attribution) return <Evidence link={attribution} hue={hue} />;
  if (session)
    return (
      <p>
        <SessionLink session={session} hue={hue} /> wrote it for an earlier commit.
      </p>
    );
  return (
    <>
      <p>
        <b>Unknown.</b> No session is shown to have written this line.{fallback && ' This one is linked to its commit:'}
      </p>
      {fallback && <Evidence link={fallback} />}
    </>
  );
}

function Story({ origin, hue }: { origin: Origin; hue?: number }): VNode {
  const { commit, toolCall, prompt } = origin;
  return (
    <>
      <div>
        <h3>Commit</h3>
        <CommitLink sha={commit.sha} /> <span class="note">{date(commit.authoredAt)}</span>
        <p>{commit.subject}</p>
      </div>
      <div>
        <h3>Written by</h3>
        <Writer origin={origin} hue={hue} />
      </div>
      {toolCall && (
        <>
          <div>
            <h3>Prompt</h3>
            <blockquote class="prose">
              {prompt ?? (toolCall.input === null ? <Withheld /> : 'None precedes the call.')}
            </blockquote>
          </div>
          <div>
            <h3 class="row">
              <span class="grow">Tool call</span> <CallLink call={toolCall} />
            </h3>
            <CallInput input={toolCall.input} />
          </div>
        </>
      )}
    </>
  );
}

interface LineProps {
  file: FileVersion;
  line: number;
  hueFor(session: SessionNameFragment | null): number | undefined;
}

export const LineCard = ({ file, line, hueFor }: LineProps): VNode => (
  <Card title={`Line ${line}`} tools={<a href={hrefWith({ line: null })}>Close</a>}>
    <Loaded request={useAnswer(LineDocument, { ...file, line })}>
      {(data) => data.file?.blame.map((origin) => <Story key={line} origin={origin} hue={hueFor(origin.session)} />)}
    </Loaded>
  </Card>
);

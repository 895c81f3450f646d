import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { hrefWith, positiveNumber, setParams, useParams } from '../address.ts';
import { counted, hueOf, percent, shortKey, shortSha } from '../format.ts';
import { useKeys } from '../hooks.ts';
import type { BlameQuery, SessionNameFragment } from '../operations.generated.ts';
import { isCredit } from './evidence.tsx';
import { Card } from './layout.tsx';
import { type FileVersion, LineCard } from './line.tsx';
import { SessionLink } from './names.tsx';
import { Empty } from './states.tsx';

type Range = NonNullable<BlameQuery['file']>['blame'][number];
type Writers = Map<string, { session: SessionNameFragment; lines: number; hue: number }>;

const GOLDEN_ANGLE = 137.5;

const lengthOf = ({ startLine, endLine }: Range): number => endLine - startLine + 1;

/** Hues are spread out within a file, where two that are alike would mislead. */
function writersOf(ranges: Range[]): Writers {
  const writers: Writers = new Map();
  const firstHue = hueOf(ranges.find(({ session }) => session)?.session?.id ?? '');
  for (const range of ranges) {
    const { session } = range;
    if (!session) continue;
    const writer = writers.get(session.id) ?? { session, lines: 0, hue: firstHue + writers.size * GOLDEN_ANGLE };
    writers.set(session.id, { ...writer, lines: writer.lines + lengthOf(range) });
  }
  return writers;
}

function labelOf({ session, fallback }: Range): string {
  if (session) return shortKey(session.key);
  if (!fallback) return 'unknown';
  return `${isCredit(fallback.level) ? 'committer' : 'hint'} ${shortKey(fallback.node.key)}`;
}

function Lines({ range, hue, chosen }: { range: Range; hue?: number; chosen?: number }): VNode {
  const { startLine, lines, commit, session } = range;
  // Made once, since a file can have many thousands of lines.
  const href = `${hrefWith({ line: null })}&line=`;
  return (
    <div class={session ? 'range written' : 'range'} style={{ '--hue': hue }}>
      <a class="origin" href={`${href}${startLine}`} title={commit.subject}>
        <b>{labelOf(range)}</b> {shortSha(commit.sha)}
      </a>
      <div>
        {Array.from({ length: lengthOf(range) }, (_, offset) => (
          <a
            key={offset}
            class="line"
            href={`${href}${startLine + offset}`}
            data-line={startLine + offset}
            aria-current={startLine + offset === chosen ? 'location' : undefined}
            tabIndex={-1}
            draggable={false}
          >
            <code>{lines?.[offset]}</code>
          </a>
        ))}
      </div>
    </div>
  );
}

function WritersCard({ writers, total }: { writers: Writers; total: number }): VNode {
  const sorted = [...writers.values()].sort((a, b) => b.lines - a.lines);
  const unknown = sorted.reduce((rest, { lines }) => rest - lines, total);
  return (
    <Card title="Who wrote it" note="Choose a line to see its evidence, its tool call and its prompt.">
      <ul class="list">
        {sorted.map(({ session, lines, hue }) => (
          <li key={session.id} class="row">
            <SessionLink session={session} hue={hue} />
            <span class="grow note">{session.model}</span>
            {counted(lines, 'line')}
          </li>
        ))}
        {unknown > 0 && (
          <li class="row note">
            <span class="grow">Writer unknown: {percent(unknown / total)}</span>
            {counted(unknown, 'line')}
          </li>
        )}
      </ul>
      <p class="note">
        <kbd>j</kbd> and <kbd>k</kbd> move between blocks.
      </p>
    </Card>
  );
}

export function Blame({ file, ranges }: { file: FileVersion; ranges: Range[] }): VNode {
  const line = positiveNumber(useParams().line);
  const listing = useRef<HTMLDivElement>(null);
  const writers = writersOf(ranges);
  const index = line ? ranges.findIndex(({ endLine }) => line <= endLine) : -1;
  const move = (by: number) => (): void => setParams({ line: ranges[index + by]?.startLine ?? line });
  useKeys({ j: move(1), k: move(-1), Escape: () => setParams({ line: null }) });
  useLayoutEffect(() => listing.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }), [line]);
  if (!ranges.length) return <Empty title="The file is empty">Its history is below.</Empty>;
  const hueFor = (session: SessionNameFragment | null): number | undefined => writers.get(session?.id ?? '')?.hue;
  return (
    <div class="with-aside blamed">
      <section class="card blame" aria-label="Blame" ref={listing}>
        {!ranges[0]?.lines && <p class="notice">The text is hidden: it needs the GRADE or TRANSCRIPTS scope.</p>}
        <div class="range legend">
          <span class="origin">
            <b>Session</b> Commit
          </span>
        </div>
        {ranges.map((range) => (
          <Lines key={range.startLine} range={range} hue={hueFor(range.session)} chosen={line} />
        ))}
      </section>
      <aside>
        {line ? (
          <LineCard file={file} line={line} hueFor={hueFor} />
        ) : (
          <WritersCard writers={writers} total={ranges.at(-1)?.endLine ?? 0} />
        )}
      </aside>
    </div>
  );
}

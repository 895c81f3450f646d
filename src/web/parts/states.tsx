import type { ComponentChildren, VNode } from 'preact';
import type { Listing, Pending } from '../api.ts';
import { count } from '../format.ts';

export const Notice = ({ children }: { children: ComponentChildren }): VNode => <p class="notice">{children}</p>;

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

/** Stands where text is null for want of a scope. */
export const Withheld = (): VNode => <span class="withheld">Hidden: this needs the TRANSCRIPTS scope.</span>;

interface LoadedProps<Data> {
  request: Pending<Data>;
  /** What else to try, after the server's own message. */
  advice?: string;
  children(data: Data): ComponentChildren;
}

/** What has loaded stays on show if a later request fails. */
export function Loaded<Data>({ request: { data, error, refetch }, advice, children }: LoadedProps<Data>): VNode {
  return (
    <>
      {error && (
        <div class="failure" role="alert">
          <p>
            {error.message.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}{' '}
            {advice}
          </p>
          <button type="button" onClick={() => refetch()}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export function ShowMore({ listing: { data = [], total, more, busy } }: { listing: Listing<unknown> }): VNode | null {
  if (!more) return null;
  return (
    <p class="more">
      <button type="button" aria-busy={busy} onClick={more}>
        Show more
      </button>
      {count(data.length)} of {count(total)}
    </p>
  );
}

/** For a list that is cut off at one page. */
export const Rest = ({ of }: { of: { totalCount: number; edges: unknown[] } }): VNode | null =>
  of.totalCount > of.edges.length ? (
    <p class="more">And {count(of.totalCount - of.edges.length)} more, which the API lists.</p>
  ) : null;

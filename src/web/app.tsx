import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Route, Switch } from 'wouter-preact';
import { useParams, usePath } from './address.ts';
import { counted } from './format.ts';
import type { StoreQuery } from './operations.generated.ts';
import { CommitPage } from './pages/commit.tsx';
import { CommitsPage } from './pages/commits.tsx';
import { FilePage } from './pages/file.tsx';
import { FilesPage } from './pages/files.tsx';
import { OverviewPage } from './pages/overview.tsx';
import { SearchPage } from './pages/search.tsx';
import { SessionPage } from './pages/session.tsx';
import { SessionsPage } from './pages/sessions.tsx';
import { Masthead } from './parts/masthead.tsx';
import { Empty, Loaded, Notice } from './parts/states.tsx';
import { isEmpty, useStore } from './store.ts';

function Notices({ store: { ingestion }, withheld }: { store: StoreQuery; withheld: boolean }): VNode {
  const failed = ingestion.sources.filter(({ error }) => error);
  return (
    <>
      {withheld && (
        <Notice>
          This token lacks the TRANSCRIPTS scope, so prompts and the text of tool calls are hidden. To see them, sign
          out and use a token that has it: <code>receipts token create NAME --scope transcripts</code>.
        </Notice>
      )}
      {ingestion.pending > 0 && <Notice>An ingest is under way, so some figures will still change.</Notice>}
      {failed.length > 0 && (
        <Notice>
          {counted(failed.length, 'source')} could not be read, such as <code>{failed[0]?.path}</code>. Run{' '}
          <code>receipts status</code> for the cause.
        </Notice>
      )}
    </>
  );
}

function Pages({ store }: { store: StoreQuery }): VNode {
  if (isEmpty(store))
    return (
      <Empty title="Nothing has been ingested yet">
        Run <code>receipts ingest</code> in a repository that agents have worked in, and this page fills by itself. To
        look at a sample fleet first, run <code>receipts demo</code>.
      </Empty>
    );
  return (
    <Switch>
      <Route path="/">{() => <OverviewPage store={store} />}</Route>
      <Route path="/sessions" component={SessionsPage} />
      <Route path="/sessions/:name">{({ name }) => <SessionPage name={name} />}</Route>
      <Route path="/commits" component={CommitsPage} />
      <Route path="/commits/:sha">{({ sha }) => <CommitPage sha={sha} />}</Route>
      <Route path="/files" component={FilesPage} />
      <Route path="/file" component={FilePage} />
      <Route path="/search" component={SearchPage} />
      <Route>
        <Empty title="There is no such page">
          Check the address, or start from the <a href="#/">overview</a>.
        </Empty>
      </Route>
    </Switch>
  );
}

export function App(): VNode {
  const view = `${usePath()[0]} ${useParams().path}`;
  const main = useRef<HTMLElement>(null);
  // As after a page load: the keyboard starts at the top of the new view.
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);
  return (
    <>
      <Masthead />
      <main key={view} ref={main} tabIndex={-1}>
        <Loaded request={useStore()}>
          {({ data, withheld }) => (
            <>
              <Notices store={data} withheld={withheld} />
              <Pages store={data} />
            </>
          )}
        </Loaded>
      </main>
    </>
  );
}

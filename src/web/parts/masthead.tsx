import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { hrefTo, usePath } from '../address.ts';
import { TOKEN_KEY } from '../api.ts';
import { useKeys } from '../hooks.ts';

const SECTIONS: [name: string, path: string, within: RegExp][] = [
  ['Overview', '/', /^\/$/],
  ['Sessions', '/sessions', /^\/sessions/],
  ['Commits', '/commits', /^\/commits/],
  ['Files', '/files', /^\/file/],
];

function signOut(): void {
  localStorage.removeItem(TOKEN_KEY);
  location.reload();
}

export function Masthead(): VNode {
  const [current] = usePath();
  const search = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => search.current?.select() });
  const find = (event: Event): void => {
    event.preventDefault();
    location.assign(hrefTo('/search', { q: search.current?.value.trim() }));
  };
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" width={22} height={22} />
        Receipts
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(([name, path, within]) => (
          <a key={path} href={hrefTo(path)} aria-current={within.test(current) ? 'page' : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <form onSubmit={find}>
        <input ref={search} type="search" required aria-label="Search" placeholder="File, commit SHA or session key" />
        <kbd>/</kbd>
      </form>
      <a href="graphql">GraphiQL</a>
      <button type="button" class="plain" onClick={signOut}>
        Sign out
      </button>
    </header>
  );
}

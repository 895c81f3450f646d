import type { VNode } from 'preact';
import { TOKEN_KEY } from '../api.ts';
import { useTitle } from '../hooks.ts';

function signIn(event: Event & { currentTarget: HTMLFormElement }): void {
  event.preventDefault();
  localStorage.setItem(TOKEN_KEY, String(new FormData(event.currentTarget).get('token')).trim());
  location.reload();
}

export function SignIn({ refused }: { refused: boolean }): VNode {
  useTitle('Sign in');
  return (
    <main class="sign-in">
      <form class="card" onSubmit={signIn}>
        <h1 class="brand">
          <img src="icon.svg" alt="" width={28} height={28} />
          Receipts
        </h1>
        {refused && (
          <p class="failure" role="alert">
            The server refused this browser's token. A login link's token ends after a week, or when the server stops.
          </p>
        )}
        <label>
          Token
          {/* A header can carry nothing else. */}
          <input name="token" type="password" required pattern="[ -~]+" title="A token is plain ASCII." />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="note">
          At its start, <code>receipts serve</code> prints a link that signs one browser in, and where its token is: the
          file <code>token</code> in its data folder, or <code>RECEIPTS_TOKEN</code>. <code>receipts token create</code>{' '}
          makes one with fewer rights.
        </p>
      </form>
    </main>
  );
}

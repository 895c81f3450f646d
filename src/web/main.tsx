import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/preact-query';
import { render } from 'preact';
import { Router } from 'wouter-preact';
import { usePath } from './address.ts';
import { TOKEN_KEY, TokenRefused } from './api.ts';
import { App } from './app.tsx';
import { SignIn } from './pages/sign-in.tsx';

const client = new QueryClient({
  // The server is often on this machine, so being offline is no reason to wait.
  defaultOptions: { queries: { retry: false, staleTime: 15_000, networkMode: 'always' } },
  queryCache: new QueryCache({
    onError(error) {
      if (error instanceof TokenRefused) render(<SignIn refused />, document.body);
    },
  }),
});

render(
  localStorage.getItem(TOKEN_KEY) ? (
    <QueryClientProvider client={client}>
      <Router hook={usePath}>
        <App />
      </Router>
    </QueryClientProvider>
  ) : (
    <SignIn refused={false} />
  ),
  document.body,
);

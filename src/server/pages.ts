import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { packagePath } from '../package-root.ts';
import { EXAMPLE_QUERIES } from './example-queries.ts';
import { type Exchange, HttpError, send } from './exchange.ts';
import type { Gate } from './gate.ts';

// Pages hold no data, so they need no token. What they ask the API does.

/** A browser keeps its token in local storage, under this key. A cookie would also go to every other port of the host. */
const TOKEN_KEY = 'receipts-token';
const HTML = 'text/html; charset=utf-8';
const TYPES: Record<string, string> = {
  '.html': HTML,
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};
const PAGE_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
const GRAPHIQL_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'";

export function logIn(gate: Gate, { response, url }: Exchange): void {
  const token = gate.redeem(url.searchParams.get('code') ?? '');
  const kept = token ? `localStorage.setItem('${TOKEN_KEY}', '${token}');` : '';
  send(
    response,
    token ? 200 : 401,
    HTML,
    `<!doctype html><title>Receipts</title><script>${kept}location.replace('/')</script>`,
  );
}

export async function graphiql({ response }: Exchange): Promise<void> {
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const authorise = `<script>{
    const token = localStorage.getItem('${TOKEN_KEY}'), plain = fetch;
    if (!token) location.replace('/');
    window.fetch = (url, init) => plain(url, { ...init, headers: { authorization: 'Bearer ' + token, ...init?.headers } });
  }</script>`;
  const page = renderGraphiQL({ title: 'Receipts API', defaultTabs: EXAMPLE_QUERIES.map((query) => ({ query })) });
  response.setHeader('content-security-policy', GRAPHIQL_POLICY);
  send(response, 200, HTML, page.replace('</head>', `${authorise}</head>`));
}

let assets: Map<string, Buffer> | undefined;

/** Only what the build put in the web folder is served, by its exact name. */
export function webPage({ response, url }: Exchange): void {
  const folder = packagePath('dist', 'web');
  assets ??= new Map(
    existsSync(folder) ? readdirSync(folder).map((name) => [`/${name}`, readFileSync(join(folder, name))]) : [],
  );
  const name = url.pathname === '/' ? '/index.html' : url.pathname;
  const asset = assets.get(name);
  if (!asset)
    throw new HttpError(404, 'NOT_FOUND', 'There is nothing here. The page is at /, and the API at /graphql.');
  response.setHeader('content-security-policy', PAGE_POLICY);
  send(response, 200, TYPES[extname(name)] ?? 'application/octet-stream', asset);
}

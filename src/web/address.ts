import { useHashLocation } from 'wouter-preact/use-hash-location';

// All that a view shows is named after the #, as in #/sessions?model=opus, so any address can be shared.

type Values = Record<string, string | number | null | undefined>;
export type Params = Record<string, string | undefined>;

export function hrefTo(path: string, values: Values = {}): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const query = String(new URLSearchParams(given)).replaceAll('%2F', '/').replaceAll('%3A', ':');
  return `#${path}${query && `?${query}`}`;
}

function parse(address: string): { path: string; params: Params } {
  const [path = '/', ...query] = address.split('?');
  const given = [...new URLSearchParams(query.join('?'))].filter(([, value]) => value);
  return { path, params: Object.fromEntries(given) };
}

/** The router's own hook would move the query in front of the #, where it outlives its view. */
export const usePath = (): [string, (to: string) => void] => [
  parse(useHashLocation()[0]).path,
  (to) => location.assign(hrefTo(to)),
];

export const useParams = (): Params => parse(useHashLocation()[0]).params;

/** This view's address with some values changed. */
export function hrefWith(changes: Values): string {
  const { path, params } = parse(location.hash.slice(1) || '/');
  return hrefTo(path, { ...params, ...changes });
}

/** Adds no history entry, so Back leaves the view. */
export const setParams = (changes: Values): void => location.replace(hrefWith(changes));

export const positiveNumber = (text: string | undefined): number | undefined =>
  /^[1-9]\d{0,8}$/.test(text ?? '') ? Number(text) : undefined;

export const sessionHref = (id: string, call?: number | null): string =>
  hrefTo(`/sessions/${id.replace(/^Session:/, '')}`, { call });

export const commitHref = (sha: string): string => hrefTo(`/commits/${sha}`);

export interface FileName {
  path: string;
  repository: { id: string };
}

export const fileHref = ({ path, repository }: FileName, rev?: string): string =>
  hrefTo('/file', { path, repository: repository.id, rev });

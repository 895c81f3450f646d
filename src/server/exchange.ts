import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { allows, type Principal, type Scope } from '../model/access.ts';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
}

export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function requireScope({ scopes }: Principal, scope: Scope): void {
  if (!allows(scopes, scope)) throw new HttpError(403, 'FORBIDDEN', `This needs a token with the ${scope} scope.`);
}

export function send(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

export const sendJson = (response: ServerResponse, status: number, value: unknown): void =>
  send(response, status, 'application/json; charset=utf-8', JSON.stringify(value ?? null));

/** Node reads no more than the stated length, so a body that is too long is refused before any of it is read. */
export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const length = Number(request.headers['content-length']);
  if (Number.isNaN(length)) throw new HttpError(411, 'BAD_REQUEST', 'The request needs a Content-Length.');
  if (length > maxBytes)
    throw new HttpError(413, 'LIMIT_EXCEEDED', `The body is ${length} bytes, and the limit is ${maxBytes}.`);
  return json(request).catch(() => {
    throw new HttpError(400, 'BAD_REQUEST', 'The body is not JSON.');
  });
}

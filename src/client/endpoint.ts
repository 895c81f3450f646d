import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { causeOf } from '../model/errors.ts';
import { MINUTE } from '../model/time.ts';
import type { GraphQLResponse } from './client.ts';

/** The server could not be reached, or said no. This is no fault of a source. */
export class ServerError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** After this long without a packet, TCP asks whether the other host is still there. */
const KEEP_ALIVE = MINUTE / 2;

/** A Receipts server. `node:http` loads in a tenth of the time of `fetch`, and sets no limit on a long ingest. */
export class Endpoint {
  constructor(
    readonly url: string,
    private readonly token: string | undefined,
    /** Ends the requests that are under way. */
    private readonly signal?: AbortSignal,
  ) {}

  /** Any answer, whatever its status. */
  async send(path: string, body?: unknown): Promise<IncomingMessage> {
    const { request } = this.url.startsWith('https:') ? await import('node:https') : await import('node:http');
    const method = body === undefined ? 'GET' : 'POST';
    const headers = {
      'content-type': 'application/json',
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(this.url + path, { method, headers, signal: this.signal }, resolve);
      sent.on('error', reject).setSocketKeepAlive(true, KEEP_ALIVE);
      sent.end(body === undefined ? undefined : JSON.stringify(body));
    }).catch((error) => {
      throw new ServerError(
        `Cannot reach the server at ${this.url}: ${causeOf(error)}. Check that it is running, and RECEIPTS_URL.`,
      );
    });
  }

  async json<T>(response: IncomingMessage): Promise<T> {
    try {
      return JSON.parse(await text(response));
    } catch {
      const message = `The server at ${this.url} gave no whole answer in JSON (HTTP ${response.statusCode}). Check that it is Receipts, and its log.`;
      throw new ServerError(message, response.statusCode);
    }
  }

  /** Only an answer that says yes. */
  async open(path: string, body?: unknown): Promise<IncomingMessage> {
    const response = await this.send(path, body);
    if (response.statusCode === 200) return response;
    const { errors } = (await this.json<GraphQLResponse | null>(response)) ?? {};
    throw new ServerError(this.explain(response, errors?.[0]?.message), response.statusCode);
  }

  explain({ statusCode }: IncomingMessage, message = `HTTP ${statusCode}.`): string {
    return statusCode === 401
      ? `The server at ${this.url} refused the token. Set RECEIPTS_TOKEN to one of its tokens.`
      : message;
  }
}

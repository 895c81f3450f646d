import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { TrajectoryEvent } from './events.ts';
import type { Instant } from './time.ts';

/** A run of events, compressed. A row for each event would take several times the room and the time. */
export interface Chunk {
  firstAt: Instant;
  /** Never less than in the chunk before, so it orders a trajectory's chunks. */
  lastAt: Instant;
  calls: number;
  messages: number;
  prompts: number;
  /** Calls in other chunks that have a result in this one. */
  answers: number[];
  /** Brotli-compressed JSON, in base64. */
  body: string;
}

const CHUNK_CHARACTERS = 512 * 1024;
const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;
const EVENT_OVERHEAD = 80;
const BROTLI = {
  chunkSize: 128 * 1024,
  params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 20 },
};

function sizeOf(event: TrajectoryEvent): number {
  const text = 'text' in event ? event.text : 'input' in event ? event.input : 'output' in event ? event.output : '';
  return EVENT_OVERHEAD + text.length;
}

function compress(json: string): string {
  // Room for the worst case spares the pass that would measure the text.
  const bytes = Buffer.allocUnsafe(3 * json.length);
  return brotliCompressSync(bytes.subarray(0, bytes.write(json)), BROTLI).toString('base64');
}

function pack(events: TrajectoryEvent[], notBefore: Instant): Chunk {
  const calls = new Set<number>();
  const answers = new Set<number>();
  const chunk = { firstAt: Number.MAX_SAFE_INTEGER, lastAt: notBefore, calls: 0, messages: 0, prompts: 0 };
  for (const event of events) {
    chunk.firstAt = Math.min(chunk.firstAt, event.at);
    chunk.lastAt = Math.max(chunk.lastAt, event.at);
    if (event.kind === 'call') {
      calls.add(event.id);
      chunk.calls += 1;
    } else if (event.kind === 'result' && !calls.has(event.call)) answers.add(event.call);
    else if ('text' in event) chunk.messages += 1;
    if (event.kind === 'prompt') chunk.prompts += 1;
  }
  return {
    ...chunk,
    answers: [...answers],
    body: compress(JSON.stringify(events)),
  };
}

export function packEvents(events: TrajectoryEvent[], notBefore: Instant = 0): Chunk[] {
  const chunks: Chunk[] = [];
  let start = 0;
  let size = 0;
  for (const [index, event] of events.entries()) {
    size += sizeOf(event);
    if (size < CHUNK_CHARACTERS && index < events.length - 1) continue;
    chunks.push(pack(events.slice(start, index + 1), chunks.at(-1)?.lastAt ?? notBefore));
    start = index + 1;
    size = 0;
  }
  return chunks;
}

export function unpackEvents(chunk: Pick<Chunk, 'body'>): TrajectoryEvent[] {
  const json = brotliDecompressSync(Buffer.from(chunk.body, 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES });
  return JSON.parse(json.toString());
}

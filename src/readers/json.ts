import { readFileSync } from 'node:fs';
import type { Instant } from '../model/time.ts';
import type { JsonObject, Transcript } from './trajectories/harness.ts';

// Any field of a transcript or a record may hold any JSON value. These accessors never throw.

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const objectsOf = (value: unknown): JsonObject[] => listOf(value).filter(isObject);

export const isString = (value: unknown): value is string => typeof value === 'string';

/** An empty string counts as absent. */
export const stringOf = (value: unknown): string | undefined => (isString(value) && value ? value : undefined);

/** An id that can tell one thing from another, which one that an export redacted cannot. */
export function idOf(value: unknown): string | undefined {
  const id = typeof value === 'number' ? String(value) : stringOf(value);
  return id?.includes('REDACTED') ? undefined : id;
}

export const countOf = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0);

/** From epoch milliseconds or ISO 8601. A time without an offset is local. */
export function instantOf(value: unknown): Instant | undefined {
  const instant = isString(value) ? Date.parse(value) : value;
  return typeof instant === 'number' && instant > 0 ? instant : undefined;
}

/** The texts in a string, a content block or a list of either. Images have none. */
export function textsOf(content: unknown): string[] {
  if (isString(content)) return [content];
  const blocks = Array.isArray(content) ? content : [content];
  return blocks.map((block) => (isObject(block) ? block.text : block)).filter(isString);
}

export const textOf = (content: unknown): string => textsOf(content).join('\n');

/** Undefined for anything but the text of a JSON object. */
export function parseObject(text: unknown): JsonObject | undefined {
  if (!isString(text) || !/^\s*\{/.test(text)) return undefined;
  try {
    return JSON.parse(text) as JsonObject;
  } catch {
    return undefined;
  }
}

/** Empty for a value that is nested too deeply to write, although it could be parsed. */
export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return '';
  }
}

/** The text of a file that a harness may keep beside a transcript. Empty where there is none to read. */
export function readOptional(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A document that is corrupt, or caught in the middle of a rewrite, is reported and reads as empty. */
export function readObject(transcript: Transcript, path: string = transcript.path): JsonObject {
  const document = parseObject(readFileSync(path, 'utf8').trimStart());
  if (!document) {
    const subject = path === transcript.path ? 'the file' : path;
    transcript.complain(`${subject} is not a whole JSON object, and will be read again when it changes`);
  }
  return document ?? {};
}

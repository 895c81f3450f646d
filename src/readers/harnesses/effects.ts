import { isString, objectOf, stringOf } from '../json.ts';
import type { JsonObject, RawEdit, ToolEffect } from '../trajectories/harness.ts';
import { parseApplyPatch } from './apply-patch.ts';

export const INERT: ToolEffect = { kind: 'inert' };
export const UNKNOWN: ToolEffect = { kind: 'unknown' };

export const delegates = (): ToolEffect => ({ kind: 'delegate' });

export const reads = (path: unknown): ToolEffect => (isString(path) ? { kind: 'read', path } : INERT);

// These take a tool's arguments unchecked. An argument of the wrong shape makes the effect unknown.

export const runs = (script: unknown, cwd?: unknown): ToolEffect =>
  isString(script) ? { kind: 'shell', script, cwd: stringOf(cwd) } : UNKNOWN;

const edits = (list: RawEdit[]): ToolEffect => (list.length ? { kind: 'edit', edits: list } : UNKNOWN);

export const changes = (path: unknown): ToolEffect =>
  isString(path) && path ? edits([{ kind: 'opaque', path }]) : UNKNOWN;

export const writes = (path: unknown, text: unknown): ToolEffect =>
  isString(path) && path && isString(text) ? edits([{ kind: 'write', path, text }]) : UNKNOWN;

export const replaces = (path: unknown, before: unknown, after: unknown): ToolEffect =>
  isString(path) && path && isString(before) && isString(after)
    ? edits([{ kind: 'replace', path, before, after }])
    : UNKNOWN;

/** The patch is the whole input, or one of its fields. */
export function patches(input: unknown): ToolEffect {
  const fields = objectOf(input);
  const patch = [input, fields.input, fields.patch, fields.patchText].find(isString);
  return edits(parseApplyPatch(patch ?? ''));
}

type Tool = (fields: JsonObject, input: unknown) => ToolEffect | ToolEffect[];

/** Gives the effects of a harness's calls, from its tools that act and a spaced list of those that do not. */
export function toolTable(acting: Record<string, Tool>, inert: string): (name: string, input: unknown) => ToolEffect[] {
  const tools = new Map(Object.entries(acting));
  for (const name of inert.trim().split(/\s+/)) tools.set(name, () => INERT);
  return (name, input) => {
    const effects = tools.get(name)?.(objectOf(input), input) ?? UNKNOWN;
    if (!Array.isArray(effects)) return [effects];
    return effects.length ? effects : [UNKNOWN];
  };
}

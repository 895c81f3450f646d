import { decodeXML } from 'entities';
import { parseObject } from '../../json.ts';
import { isToolName } from './tools.ts';

export interface WrittenCall {
  name: string;
  input: unknown;
  /** Only native calls have one. */
  id?: string;
}

/** An assistant message, taken apart. */
export interface Reply {
  prose: string;
  reasoning: string;
  calls: WrittenCall[];
}

/** A stretch of a message, up to `end`. One that is neither reasoning nor calls is prose. */
interface Span {
  end: number;
  reasoning?: string;
  calls?: WrittenCall[];
}

const OPENING = /^(`{3,})([^`\n]*)\n|^@([\w.-]+)\(([^()\s]*)\): *(?=\{)|<(think|thinking|tool-use|function_calls)>/gm;
const FENCE = /^(`{3,})([^`\n]*)$/gm;
const ELEMENT = /<([\w.-]+)((?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*)\s*(?:\/>|>(.*?)<\/\1>)/gs;
/** Each opening that is never closed costs a search to the end. After this many, the rest is prose. */
const MAX_UNCLOSED = 20;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/gs;

function matchFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

const isBare = (fence: RegExpExecArray | null): fence is RegExpExecArray => fence !== null && !fence[2]?.trim();

/** A bare fence opens an inner block if text follows at once, and both that block and the outer one are closed. */
function opensBlock(text: string, fence: RegExpExecArray): boolean {
  const next = matchFrom(FENCE, text, endOf(fence));
  const closed = isBare(next) && isBare(matchFrom(FENCE, text, endOf(next)));
  return closed && /^\n[^\n`]/.test(text.slice(endOf(fence), endOf(fence) + 2));
}

function fencedSpan(text: string, start: number, ticks: string, info: string): Span {
  const [name = '', ...args] = info.trim().split(/\s+/);
  let depth = 1;
  for (let fence = matchFrom(FENCE, text, start); fence; fence = matchFrom(FENCE, text, endOf(fence))) {
    if (fence[1] !== ticks) continue;
    const content = text.slice(start, fence.index).slice(0, -1);
    // A script can hold a fence only in a here-document.
    const mayNest = depth === 1 && (name !== 'shell' || content.includes('<<'));
    depth += !isBare(fence) || (mayNest && opensBlock(text, fence)) ? 1 : -1;
    if (depth > 0) continue;
    const input = args.length ? { args: args.join(' '), content } : { content };
    return { end: endOf(fence), calls: isToolName(name) ? [{ name, input }] : undefined };
  }
  return { end: start };
}

function nativeSpan(text: string, start: number, name: string, id: string | undefined): Span {
  let depth = 0;
  for (let token = matchFrom(JSON_TOKEN, text, start); token; token = matchFrom(JSON_TOKEN, text, endOf(token))) {
    if (token[0] === '{') depth += 1;
    if (token[0] !== '}' || --depth > 0) continue;
    const json = text.slice(start, endOf(token));
    return { end: endOf(token), calls: [{ name, id, input: parseObject(json) ?? json }] };
  }
  return { end: start };
}

/** `<save args="path">text</save>`, or `<invoke name="shell">text</invoke>`. */
function elementCall([, tag = '', attributes = '', body = '']: RegExpMatchArray): WrittenCall {
  const values = [...attributes.matchAll(/=(["'])(.*?)\1/gs)].map(([, , value = '']) => decodeXML(value));
  const name = (tag === 'invoke' ? values.shift() : tag) ?? '';
  const content = decodeXML(body).trim();
  return { name, input: values.length ? { args: values.join(' '), content } : { content } };
}

function taggedSpan(text: string, start: number, tag: string): Span {
  const closing = `</${tag}>`;
  const close = text.indexOf(closing, start);
  if (close < 0) return { end: start };
  const [body, end] = [text.slice(start, close), close + closing.length];
  if (tag.startsWith('think')) return { end, reasoning: body };
  const calls = [...body.matchAll(ELEMENT)].map(elementCall);
  return calls.length ? { end, calls } : { end };
}

function spanAt(text: string, opening: RegExpExecArray): Span {
  const [, ticks, info = '', tool, id, tag = ''] = opening;
  if (ticks) return fencedSpan(text, endOf(opening), ticks, info);
  return tool ? nativeSpan(text, endOf(opening), tool, id) : taggedSpan(text, endOf(opening), tag);
}

/** Finds the calls in all three of gptme's formats. What is inside reasoning or another block is no call. */
export function parseReply(text: string): Reply {
  const reply: Reply = { prose: '', reasoning: '', calls: [] };
  let position = 0;
  let unclosed = 0;
  for (let opening = matchFrom(OPENING, text, 0); opening; opening = matchFrom(OPENING, text, position)) {
    const { end, reasoning, calls } = spanAt(text, opening);
    if (end === endOf(opening) && ++unclosed > MAX_UNCLOSED) break;
    reply.prose += text.slice(position, calls || reasoning !== undefined ? opening.index : end);
    reply.reasoning += reasoning ?? '';
    for (const call of calls ?? []) reply.calls.push(call);
    position = end;
  }
  return { ...reply, prose: (reply.prose + text.slice(position)).trim(), reasoning: reply.reasoning.trim() };
}

import { dirname, join } from 'node:path';
import { MINUTE } from '../../model/time.ts';
import type { Completion } from '../commands.ts';
import { writeText } from '../files.ts';
import { type FileEdit, type FileWrite, Transcript, type TranscriptSetup } from './transcript.ts';

export type ToolFormat = 'markdown' | 'xml' | 'tool';

interface ToolCall {
  tool: string;
  /** The argument after the tool's name, and its name in a native call. */
  argument?: [name: string, value: string];
  /** The block's body, and its name in a native call. */
  body: [name: string, value: string];
}

const SYSTEM_PROMPT =
  'You are gptme, a general-purpose assistant with tools. For example:\n\n```shell\ngit commit -m "Fix a typo"\n```';

const withNewline = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

const escapeXml = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function fenced(info: string, text: string): string {
  let fence = '```';
  while (text.includes(fence)) fence += '`';
  return `${fence}${info}\n${withNewline(text)}${fence}`;
}

function spell(format: ToolFormat, { tool, argument, body }: ToolCall, id: string): string {
  if (format === 'markdown') return fenced(argument ? `${tool} ${argument[1]}` : tool, body[1]);
  if (format === 'tool')
    return `@${tool}(${id}): ${JSON.stringify(Object.fromEntries(argument ? [argument, body] : [body]))}`;
  const attributes = argument ? ` args="${escapeXml(argument[1]).replaceAll('"', '&quot;')}"` : '';
  return `<tool-use>\n<${tool}${attributes}>\n${escapeXml(withNewline(body[1]))}</${tool}>\n</tool-use>`;
}

function shellResult(command: string, { output, exitCode }: Completion): string {
  const printed = output ? fenced('stdout', output) : 'No output';
  return `Ran command: \`${command}\`\n\n${printed}\n${exitCode ? `\nReturn code: ${exitCode}\n` : ''}`;
}

export class GptmeTranscript extends Transcript {
  readonly harness = 'gptme';
  readonly model: string;
  readonly id: string;
  readonly path: string;

  constructor(
    setup: TranscriptSetup,
    private readonly format: ToolFormat,
  ) {
    super(setup);
    this.model = setup.model ?? 'anthropic/claude-sonnet-4-5';
    this.id = `${this.timestamp.slice(0, 10)}-run-${setup.random.hex(10)}`;
    this.path = join(setup.home, '.local', 'share', 'gptme', 'logs', this.id, 'conversation.jsonl');
    const settings = Object.entries({ model: this.model, tool_format: format, workspace: setup.cwd });
    const lines = settings.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`);
    writeText(join(dirname(this.path), 'config.toml'), `[chat]\n${lines.join('')}`);
    this.entry('system', SYSTEM_PROMPT, { pinned: true, hide: true });
  }

  prompt(text: string): void {
    this.entry('user', text);
  }

  reply(text: string): void {
    const { input, output, cached } = this.countRequest();
    const usage = { input_tokens: input, output_tokens: output, cache_read_tokens: cached };
    this.entry('assistant', text, { metadata: { model: this.model, usage } });
  }

  shell(command: string, completion?: Completion): void {
    this.call({ tool: 'shell', body: ['command', command] }, completion && shellResult(command, completion));
  }

  read(path: string, text: string): void {
    this.shell(`cat ${path}`, { output: text, exitCode: 0 });
  }

  write({ path, text, rejected }: FileWrite): void {
    const result = rejected ? 'Save aborted: user declined' : `Saved to ${path}`;
    this.call({ tool: 'save', argument: ['path', path], body: ['content', text] }, result);
  }

  edit({ path, before, after, rejected }: FileEdit): void {
    const patch = `<<<<<<< ORIGINAL\n${withNewline(before)}=======\n${withNewline(after)}>>>>>>> UPDATED`;
    const result = rejected ? 'Patch aborted: user declined' : `Patch successfully applied to \`${path}\``;
    this.call({ tool: 'patch', argument: ['path', path], body: ['patch', patch] }, result);
  }

  /** gptme's subagents keep logs of their own, which do not name a parent. */
  delegate(prompt: string, work: (subagent: Transcript) => void): void {
    const code = `subagent("worker", ${JSON.stringify(prompt)})`;
    this.call({ tool: 'ipython', body: ['code', code] }, 'Executed code block.');
    work(new GptmeTranscript(this.setup, this.format));
  }

  /** gptme writes local time, with no offset. */
  private entry(role: string, content: string, extras?: object): void {
    const { now } = this.setup.clock;
    const local = new Date(now - new Date(now).getTimezoneOffset() * MINUTE);
    this.log({ role, content, timestamp: `${local.toISOString().slice(0, -1)}000`, ...extras });
  }

  private call(call: ToolCall, result: string | undefined): void {
    const id = `call_${this.setup.random.hex(24)}`;
    this.reply(spell(this.format, call, id));
    if (result === undefined) return;
    this.awaitResult();
    this.entry('system', result, this.format === 'tool' ? { call_id: id } : undefined);
  }
}

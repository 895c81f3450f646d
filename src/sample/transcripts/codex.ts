import { join } from 'node:path';
import type { Completion } from '../commands.ts';
import { linesOf } from '../files.ts';
import { type FileEdit, type FileWrite, Transcript, type TranscriptSetup, type Usage } from './transcript.ts';

const marked = (mark: string, lines: string[]): string => lines.map((line) => `${mark}${line}\n`).join('');

/** Lines that both sides share at either end are context. */
function hunkOf({ before, after, margins: [lead, trail] = ['', ''] }: FileEdit): string {
  const [removed, added] = [linesOf(lead + before + trail), linesOf(lead + after + trail)];
  let [above, below] = ['', ''];
  while (removed.length && removed[0] === added[0]) {
    above += ` ${removed.shift()}\n`;
    added.shift();
  }
  while (removed.length && removed.at(-1) === added.at(-1)) {
    below = ` ${removed.pop()}\n${below}`;
    added.pop();
  }
  return `@@\n${above}${marked('-', removed)}${marked('+', added)}${below}`;
}

const tokenCounts = ({ input, output, cached }: Usage): object => ({
  input_tokens: input + cached,
  cached_input_tokens: cached,
  output_tokens: output,
});

export class CodexTranscript extends Transcript {
  readonly harness = 'codex';
  readonly model: string;
  readonly id: string;
  readonly path: string;

  constructor(setup: TranscriptSetup, parentId?: string) {
    super(setup);
    const { home, cwd, branch = 'main', random } = setup;
    const { timestamp } = this;
    this.model = setup.model ?? 'gpt-5.5';
    this.id = random.uuid();
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${this.id}.jsonl`;
    this.path = join(home, '.codex', 'sessions', ...timestamp.slice(0, 10).split('-'), name);
    this.entry('session_meta', {
      id: this.id,
      timestamp,
      cwd,
      originator: 'codex_exec',
      cli_version: '0.126.0',
      source: parentId ? { subagent: { thread_spawn: { parent_thread_id: parentId } } } : 'exec',
      git: { branch },
    });
  }

  prompt(text: string): void {
    this.entry('turn_context', { cwd: this.setup.cwd, model: this.model });
    this.entry('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
    this.entry('event_msg', { type: 'user_message', message: text });
  }

  reply(text: string): void {
    this.respond({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
  }

  shell(command: string, completion?: Completion): void {
    const id = this.callFunction('exec_command', { cmd: command, workdir: this.setup.cwd });
    if (!completion) return;
    const header = `Chunk ID: ${this.setup.random.hex(6)}\nWall time: 0.4000 seconds`;
    const output = `${header}\nProcess exited with code ${completion.exitCode}\nOutput:\n${completion.output}`;
    this.answer('function_call_output', id, output);
  }

  read(path: string, text: string): void {
    this.shell(`cat ${path}`, { output: text, exitCode: 0 });
  }

  write({ path, text, existed, rejected }: FileWrite): void {
    const deletion = existed ? `*** Delete File: ${path}\n` : '';
    this.applyPatch(`${deletion}*** Add File: ${path}\n${marked('+', linesOf(text))}`, `A ${path}`, rejected);
  }

  edit(edit: FileEdit): void {
    this.applyPatch(`*** Update File: ${edit.path}\n${hunkOf(edit)}`, `M ${edit.path}`, edit.rejected);
  }

  delegate(prompt: string, work: (subagent: Transcript) => void): void {
    const id = this.callFunction('spawn_agent', { message: prompt });
    const subagent = new CodexTranscript(this.setup, this.id);
    this.answer('function_call_output', id, JSON.stringify({ agent_id: subagent.id }));
    work(subagent);
  }

  private entry(type: string, payload: object): void {
    this.log({ timestamp: this.timestamp, type, payload });
  }

  private respond(item: object): void {
    this.entry('response_item', item);
    const last = tokenCounts(this.countRequest());
    const info = { total_token_usage: tokenCounts(this.totalUsage), last_token_usage: last };
    this.entry('event_msg', { type: 'token_count', info });
  }

  private call(item: object): string {
    const id = `call_${this.setup.random.hex(24)}`;
    this.respond({ ...item, call_id: id });
    return id;
  }

  private callFunction(name: string, input: object): string {
    return this.call({ type: 'function_call', name, arguments: JSON.stringify(input) });
  }

  private answer(type: string, id: string, output: string): void {
    this.awaitResult();
    this.entry('response_item', { type, call_id: id, output });
  }

  private applyPatch(body: string, summary: string, rejected = false): void {
    const input = `*** Begin Patch\n${body}*** End Patch\n`;
    const id = this.call({ type: 'custom_tool_call', name: 'apply_patch', input });
    const success = { output: `Success. Updated the following files:\n${summary}\n`, metadata: { exit_code: 0 } };
    this.answer('custom_tool_call_output', id, rejected ? 'patch rejected by user' : JSON.stringify(success));
  }
}

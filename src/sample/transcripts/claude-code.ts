import { join } from 'node:path';
import type { Completion } from '../commands.ts';
import { linesOf } from '../files.ts';
import { type FileEdit, type FileWrite, Transcript, type TranscriptSetup } from './transcript.ts';

interface ToolAnswer {
  content: string;
  /** The harness's structured copy of the result. */
  report: object | string;
  failed?: boolean;
}

const failure = (content: string): ToolAnswer => ({ content, report: `Error: ${content}`, failed: true });

const REJECTION = failure("The user doesn't want to proceed with this tool use. The tool use was rejected.");

function shellAnswer({ output, exitCode }: Completion): ToolAnswer {
  const stdout = output.trimEnd();
  if (exitCode !== 0) return failure(`Exit code ${exitCode}\n${stdout}`);
  return { content: stdout, report: { stdout, stderr: '', interrupted: false } };
}

export class ClaudeCodeTranscript extends Transcript {
  readonly harness = 'claude-code';
  readonly model: string;
  readonly id: string;
  readonly path: string;
  private lastUuid: string | null = null;

  constructor(
    setup: TranscriptSetup,
    private readonly parentId?: string,
  ) {
    super(setup);
    this.model = setup.model ?? 'claude-opus-4-6';
    this.id = parentId ? `a${setup.random.hex(16)}` : setup.random.uuid();
    const project = join(setup.home, '.claude', 'projects', setup.cwd.replace(/[^A-Za-z0-9]/g, '-'));
    this.path = join(project, parentId ? `${parentId}/subagents/agent-${this.id}.jsonl` : `${this.id}.jsonl`);
  }

  prompt(text: string): void {
    this.entry('user', { role: 'user', content: text });
  }

  reply(text: string): void {
    this.assistant({ type: 'text', text }, 'end_turn');
  }

  shell(command: string, completion?: Completion): void {
    const id = this.call('Bash', { command });
    if (completion) this.answer(id, shellAnswer(completion));
  }

  read(path: string, text: string): void {
    const filePath = this.absolute(path);
    const lines = linesOf(text).map((line, index) => `${String(index + 1).padStart(6)}\t${line}`);
    const report = { type: 'text', file: { filePath, content: text, numLines: lines.length } };
    this.answer(this.call('Read', { file_path: filePath }), { content: lines.join('\n'), report });
  }

  write({ path, text, existed, rejected }: FileWrite): void {
    const filePath = this.absolute(path);
    const content = existed ? `The file ${filePath} has been updated.` : `File created successfully at: ${filePath}`;
    const report = { type: existed ? 'update' : 'create', filePath, content: text };
    this.answer(this.call('Write', { file_path: filePath, content: text }), rejected ? REJECTION : { content, report });
  }

  edit({ path, before, after, rejected }: FileEdit): void {
    const filePath = this.absolute(path);
    const id = this.call('Edit', { file_path: filePath, old_string: before, new_string: after });
    const content = `The file ${filePath} has been updated successfully.`;
    this.answer(id, rejected ? REJECTION : { content, report: { filePath, oldString: before, newString: after } });
  }

  delegate(prompt: string, work: (subagent: Transcript) => void): void {
    const id = this.call('Task', { subagent_type: 'general-purpose', prompt });
    const subagent = new ClaudeCodeTranscript(this.setup, this.parentId ?? this.id);
    work(subagent);
    this.answer(id, { content: 'Done.', report: { status: 'completed', agentId: subagent.id } });
  }

  private absolute(path: string): string {
    const { cwd } = this.setup;
    return cwd.includes('\\') ? `${cwd}\\${path.replaceAll('/', '\\')}` : `${cwd}/${path}`;
  }

  private entry(type: string, message: object, toolUseResult?: unknown): void {
    const { cwd, branch = 'main', random } = this.setup;
    const uuid = random.uuid();
    this.log({
      parentUuid: this.lastUuid,
      isSidechain: this.parentId !== undefined,
      cwd,
      sessionId: this.parentId ?? this.id,
      agentId: this.parentId && this.id,
      version: '2.1.39',
      gitBranch: branch,
      type,
      message,
      uuid,
      timestamp: this.timestamp,
      toolUseResult,
    });
    this.lastUuid = uuid;
  }

  private assistant(block: object, stopReason: string): void {
    const { input, output, cached } = this.countRequest();
    this.entry('assistant', {
      model: this.model,
      id: `msg_${this.setup.random.hex(24)}`,
      role: 'assistant',
      content: [block],
      stop_reason: stopReason,
      usage: { input_tokens: input, cache_read_input_tokens: cached, output_tokens: output },
    });
  }

  private call(name: string, input: object): string {
    const id = `toolu_${this.setup.random.hex(24)}`;
    this.assistant({ type: 'tool_use', id, name, input }, 'tool_use');
    return id;
  }

  private answer(id: string, { content, report, failed = false }: ToolAnswer): void {
    this.awaitResult();
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: failed };
    this.entry('user', { role: 'user', content: [result] }, report);
  }
}

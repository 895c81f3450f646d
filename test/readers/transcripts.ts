const timestamp = '2026-03-01T10:00:00.000Z';
const created = Date.parse(timestamp);
const command = 'cat > a.txt <<EOF\none\nEOF\nsed -i s/one/two/ a.txt && git commit -am "Add a" && gh pr create';
const output = '[main 1a2b3c4] Add a\nhttps://github.com/ann/shop/pull/7';
const patch = '*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\n@@\n-one\n+two\n*** End Patch';

export const claudeEntry = (sessionId: string, uuid: string, type: string, content: unknown): object => ({
  parentUuid: null,
  sessionId,
  cwd: '/shop',
  type,
  message: { id: uuid, model: 'claude-opus-4-6', content, usage: { input_tokens: 1, output_tokens: 2 } },
  uuid,
  timestamp,
});

const claudeCall = (id: string, name: string, input: object): object =>
  claudeEntry('s', `call ${id}`, 'assistant', [{ type: 'tool_use', id, name, input }]);
const claudeResult = (id: string, content: string, toolUseResult: object = {}): object => ({
  ...claudeEntry('s', `result ${id}`, 'user', [{ type: 'tool_result', tool_use_id: id, content }]),
  toolUseResult,
});

export const claudeExchange = (name: string, input: object, printed: string, report?: object): object[] => [
  claudeCall(name, name, input),
  claudeResult(name, printed, report),
];

const codexItem = (payload: object, type = 'response_item'): object => ({ timestamp, type, payload });
const copilotEvent = (type: string, data: object): object => ({ type, id: type, timestamp, data });

const geminiMessages = [
  { id: 'a', timestamp, type: 'user', content: 'Add a' },
  {
    id: 'b',
    timestamp,
    type: 'gemini',
    content: 'Done',
    thoughts: [{ subject: 'Plan', description: 'Write it' }],
    tokens: { input: 1, output: 2 },
    toolCalls: [{ id: 'c', name: 'run_shell_command', args: { command }, status: 'success', result: output }],
  },
];
const geminiHeader = { sessionId: 's', projectHash: 'p', startTime: timestamp };
export const geminiDocument = { ...geminiHeader, messages: geminiMessages };

/** By file name, the entries of a short session that commits, in each format. */
export const TRANSCRIPTS: Record<string, object[]> = {
  'claude/s.jsonl': [
    claudeEntry('s', 'u', 'user', 'Add a'),
    ...claudeExchange('Bash', { command }, output),
    ...claudeExchange('Edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }, 'ok', {
      filePath: '/shop/a.txt',
      structuredPatch: [{ lines: ['-one', '+two'] }],
    }),
    ...claudeExchange('Monitor', { command: 'make' }, '', { backgroundTaskId: 't' }),
    ...claudeExchange('TaskOutput', { task_id: 't' }, '<status>completed</status>'),
    { type: 'attachment', parentUuid: null, attachment: { type: 'file', filename: 'a', files: ['a'] } },
    { type: 'progress', data: { type: 'agent_progress', agentId: 'x', message: claudeEntry('s', 'v', 'user', 'Go') } },
  ],
  'codex/rollout.jsonl': [
    codexItem({ id: 's', cwd: '/shop', git: { repository_url: 'git@host:a/b.git' } }, 'session_meta'),
    codexItem({ model: 'gpt-5', cwd: '/shop' }, 'turn_context'),
    codexItem({ type: 'message', role: 'user', content: [{ text: 'Add a' }] }),
    codexItem({ type: 'function_call', call_id: 'a', name: 'shell', arguments: JSON.stringify({ command }) }),
    codexItem({ type: 'function_call_output', call_id: 'a', output: `Exit code: 0\nOutput:\n${output}` }),
    codexItem({ type: 'custom_tool_call', call_id: 'b', name: 'apply_patch', input: patch }),
    codexItem({ type: 'custom_tool_call', call_id: 'c', name: 'exec', input: 'tools.exec_command({ cmd: "ls" })' }),
    codexItem({ type: 'web_search_call', action: { query: 'a' } }),
    codexItem({ type: 'tool_search_output', call_id: 'c', tools: [] }),
    codexItem({ type: 'token_count', info: { total_token_usage: { input_tokens: 5 } } }, 'event_msg'),
  ],
  'gptme/conversation.jsonl': [
    { role: 'user', timestamp, content: 'Add a' },
    { role: 'assistant', timestamp, content: `<think>Plan</think>\n\`\`\`shell\n${command}\n\`\`\`` },
    { role: 'system', timestamp, content: `Ran command\n${output}` },
    { role: 'assistant', timestamp, content: '@save(c): {"path":"a"}\n<tool-use><save args="a">b</save></tool-use>' },
  ],
  'copilot/events.jsonl': [
    copilotEvent('session.start', { sessionId: 's', context: { cwd: '/shop', repository: 'a/b' } }),
    copilotEvent('user.message', { content: 'Add a' }),
    copilotEvent('tool.execution_start', { toolCallId: 'a', toolName: 'bash', arguments: { command } }),
    copilotEvent('tool.execution_complete', { toolCallId: 'a', success: true, result: { content: output } }),
    copilotEvent('session.shutdown', { modelMetrics: { m: { usage: { inputTokens: 5 } } } }),
  ],
  'gemini/chats/session.jsonl': [geminiHeader, ...geminiMessages, { $set: { messages: geminiMessages } }],
  'gemini/chats/session.json': [geminiDocument],
  'opencode/export.json': [
    {
      info: { id: 'ses_1', directory: '/shop' },
      messages: [
        { info: { role: 'user', time: { created } }, parts: [{ type: 'text', text: 'Add a' }] },
        {
          info: { role: 'assistant', time: { created }, tokens: { input: 1, cache: { read: 1 } } },
          parts: [
            { type: 'tool', callID: 'a', tool: 'bash', state: { status: 'completed', input: { command }, output } },
          ],
        },
      ],
    },
  ],
};

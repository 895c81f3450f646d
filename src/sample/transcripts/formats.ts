import { ClaudeCodeTranscript } from './claude-code.ts';
import { CodexTranscript } from './codex.ts';
import { GptmeTranscript } from './gptme.ts';
import type { Transcript, TranscriptSetup } from './transcript.ts';

export const FORMATS = ['claude-code', 'codex', 'gptme-markdown', 'gptme-xml', 'gptme-tool'] as const;

export type Format = (typeof FORMATS)[number];

const OPENERS: Record<Format, (setup: TranscriptSetup) => Transcript> = {
  'claude-code': (setup) => new ClaudeCodeTranscript(setup),
  codex: (setup) => new CodexTranscript(setup),
  'gptme-markdown': (setup) => new GptmeTranscript(setup, 'markdown'),
  'gptme-xml': (setup) => new GptmeTranscript(setup, 'xml'),
  'gptme-tool': (setup) => new GptmeTranscript(setup, 'tool'),
};

export const openTranscript = (format: Format, setup: TranscriptSetup): Transcript => OPENERS[format](setup);

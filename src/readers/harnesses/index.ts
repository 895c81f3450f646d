import { join } from 'node:path';
import type { DocumentHarness, LineHarness } from '../trajectories/harness.ts';
import { claudeCode } from './claude-code/reader.ts';
import { codex } from './codex/reader.ts';
import { copilotCli } from './copilot-cli/reader.ts';
import { geminiDocument, geminiLines } from './gemini-cli/reader.ts';
import { gptme } from './gptme/reader.ts';
import { opencodeDatabase } from './opencode/database.ts';
import { opencodeExport } from './opencode/export.ts';
import { opencodeTree } from './opencode/tree.ts';

export const LINE_HARNESSES: LineHarness[] = [claudeCode, codex, gptme, copilotCli, geminiLines];
export const DOCUMENT_HARNESSES: DocumentHarness[] = [geminiDocument, opencodeExport, opencodeDatabase, opencodeTree];

const UNSUPPORTED_FORMATS: [name: string, head: RegExp][] = [
  ['Cursor', /^\s*\{\s*"role"\s*:\s*"(?:user|assistant)"\s*,\s*"message"\s*:\s*\{/],
  ['ATIF', /"schema_version"\s*:\s*"ATIF-/],
];

/** The name of a known transcript format that no reader supports. Undefined for a file that is no transcript. */
export function unsupportedFormat(head: string): string | undefined {
  return UNSUPPORTED_FORMATS.find(([, pattern]) => pattern.test(head))?.[0];
}

/** Where the harnesses keep their transcripts. The folders need not exist. */
export function usualFolders(env: NodeJS.ProcessEnv, home: string): string[] {
  const data = env.XDG_DATA_HOME || join(home, '.local', 'share');
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const claudeHomes = env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [join(home, '.claude'), join(config, 'claude')];
  const codexHome = env.CODEX_HOME || join(home, '.codex');
  const gptmeHomes = env.XDG_DATA_HOME ? [data] : [data, join(home, 'Library', 'Application Support')];
  const gptmeLogs = env.GPTME_LOGS_DIR || env.GPTME_LOGS_HOME;
  return [
    ...claudeHomes.map((folder) => join(folder, 'projects')),
    join(codexHome, 'sessions'),
    join(codexHome, 'archived_sessions'),
    ...(gptmeLogs ? [gptmeLogs] : gptmeHomes.map((folder) => join(folder, 'gptme', 'logs'))),
    join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state'),
    join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp'),
    join(data, 'opencode'),
  ];
}

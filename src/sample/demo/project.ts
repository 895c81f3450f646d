/** The demo's project is a small job queue. This is its first commit. */
export const SHOWCASE = 'src/retry.ts';

export const FIRST_FILES: Record<string, string> = {
  '.gitignore': 'node_modules/\njournal/\n',
  'README.md': '# Conveyor\n\nA small job queue with retries.\n',
  'package.json': '{\n  "name": "conveyor",\n  "type": "module",\n  "scripts": { "test": "vitest run" }\n}\n',
  'src/job.ts': `export interface Job {
  id: string;
  queue: string;
  payload: unknown;
  priority: number;
  attempts: number;
  runAt: number;
}
`,
  [SHOWCASE]: `import type { Job } from './job.ts';

const BASE_DELAY_MS = 1000;
const MAX_ATTEMPTS = 3;

export function delayFor(job: Job): number {
  return BASE_DELAY_MS;
}

export function shouldRetry(job: Job, error: Error): boolean {
  return job.attempts < MAX_ATTEMPTS;
}
`,
};

/** A piece of work that adds one file. */
export interface Task {
  category: string;
  subject: string;
  path: string;
  text: string;
}

const task = (category: string, subject: string, path: string, text: string): Task => ({
  category,
  subject,
  path,
  text: `${text.trim()}\n`,
});

export const BACKLOG: Task[] = [
  task(
    'code',
    'Pick the next due job by priority',
    'src/queue/next.ts',
    `
export function nextDue(jobs: Job[], now: number): Job | undefined {
  const due = jobs.filter((job) => job.runAt <= now);
  due.sort((a, b) => b.priority - a.priority || a.runAt - b.runAt);
  return due[0];
}`,
  ),
  task(
    'code',
    'Lease jobs to one worker at a time',
    'src/queue/lease.ts',
    `
export function acquire(leases: Map<string, Lease>, jobId: string, workerId: string): boolean {
  const held = leases.get(jobId);
  if (held && held.expiresAt > Date.now()) return false;
  leases.set(jobId, { workerId, expiresAt: Date.now() + 30_000 });
  return true;
}`,
  ),
  task(
    'infrastructure',
    'Run the tests on every push',
    '.github/workflows/test.yml',
    `
name: test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci && npm test`,
  ),
  task(
    'code',
    'Stop handlers that run too long',
    'src/worker/timeout.ts',
    `
export async function withTimeout<T>(run: (signal: AbortSignal) => Promise<T>, limitMs: number): Promise<T> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new Error('handler timed out')), limitMs);
  return run(controller.signal).finally(() => clearTimeout(timer));
}`,
  ),
  task(
    'testing',
    'Test the order of due jobs',
    'test/next.test.ts',
    `
test('an urgent job goes before an older one', () => {
  const routine = makeJob({ priority: 0, runAt: 10 });
  const urgent = makeJob({ priority: 9, runAt: 20 });
  expect(nextDue([routine, urgent], 30)).toBe(urgent);
});`,
  ),
  task(
    'content',
    'Explain how to enqueue a job',
    'docs/enqueue.md',
    `
# Enqueuing

Give a job a queue name and a payload that survives JSON.
A higher priority runs first; equal priorities run oldest first.`,
  ),
  task(
    'code',
    'Keep failed jobs in a dead-letter list',
    'src/queue/dead-letter.ts',
    `
export function bury(graveyard: DeadJob[], job: Job, cause: Error): void {
  graveyard.push({ job, reason: cause.message, buriedAt: Date.now() });
  if (graveyard.length > 1000) graveyard.shift();
}`,
  ),
  task(
    'code',
    'Rate-limit queues with a token bucket',
    'src/queue/rate-limit.ts',
    `
export function take(bucket: Bucket, now: number): boolean {
  const refill = ((now - bucket.checkedAt) / 1000) * bucket.perSecond;
  bucket.level = Math.min(bucket.capacity, bucket.level + refill);
  bucket.checkedAt = now;
  if (bucket.level < 1) return false;
  bucket.level -= 1;
  return true;
}`,
  ),
  task(
    'infrastructure',
    'Build a container image',
    'Dockerfile',
    `
FROM node:20-slim
WORKDIR /srv/conveyor
COPY . .
RUN npm ci --omit=dev
CMD ["node", "dist/worker/main.js"]`,
  ),
  task(
    'code',
    'Drain running jobs on shutdown',
    'src/worker/shutdown.ts',
    `
export function drainOnSignal(worker: Worker): void {
  process.once('SIGTERM', async () => {
    worker.stopPolling();
    await Promise.allSettled(worker.running);
    process.exit(0);
  });
}`,
  ),
  task(
    'testing',
    'Test that a lease excludes other workers',
    'test/lease.test.ts',
    `
test('a second worker cannot take a held job', () => {
  const leases = new Map<string, Lease>();
  expect(acquire(leases, 'job-1', 'first')).toBe(true);
  expect(acquire(leases, 'job-1', 'second')).toBe(false);
});`,
  ),
  task(
    'code',
    'Drop duplicate jobs by content',
    'src/queue/dedupe.ts',
    `
export function isDuplicate(seen: Set<string>, { queue, payload }: Job): boolean {
  const digest = createHash('sha256').update(JSON.stringify([queue, payload])).digest('hex');
  const known = seen.has(digest);
  seen.add(digest);
  return known;
}`,
  ),
  task(
    'code',
    'Report the depth of each queue',
    'src/metrics/depth.ts',
    `
export function depthByQueue(jobs: Iterable<Job>): Map<string, number> {
  const depths = new Map<string, number>();
  for (const { queue } of jobs) depths.set(queue, (depths.get(queue) ?? 0) + 1);
  return depths;
}`,
  ),
  task(
    'content',
    'Describe running workers in production',
    'docs/operations.md',
    `
# Operations

Workers finish their running jobs on SIGTERM, so allow 30 seconds before a kill.
Alert on queue depth: a steady rise means too few workers.`,
  ),
  task(
    'code',
    'Save the queue to disk atomically',
    'src/storage/snapshot.ts',
    `
export async function saveSnapshot(path: string, jobs: Job[]): Promise<void> {
  const draft = path.concat('.partial');
  await writeFile(draft, JSON.stringify(jobs), { flush: true });
  await rename(draft, path);
}`,
  ),
  task(
    'testing',
    'Test the refill of the token bucket',
    'test/rate-limit.test.ts',
    `
test('an empty bucket refills with time', () => {
  const bucket = { capacity: 2, level: 0, perSecond: 1, checkedAt: 0 };
  expect(take(bucket, 500)).toBe(false);
  expect(take(bucket, 1500)).toBe(true);
});`,
  ),
  task(
    'code',
    'Schedule recurring jobs',
    'src/queue/recurring.ts',
    `
export function nextOccurrence(job: Job, everyMs: number, now: number): Job {
  const missed = Math.floor((now - job.runAt) / everyMs);
  return { ...job, attempts: 0, runAt: job.runAt + (missed + 1) * everyMs };
}`,
  ),
  task(
    'code',
    'Measure how long jobs wait',
    'src/metrics/latency.ts',
    `
export function percentile(waitsMs: number[], share: number): number | undefined {
  const sorted = waitsMs.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1];
}`,
  ),
  task(
    'infrastructure',
    'Serve a health check',
    'src/worker/health.ts',
    `
export const healthServer = (worker: Worker): Server =>
  createServer((_, response) => {
    const stalled = Date.now() - worker.lastPolledAt > 60_000;
    response.writeHead(stalled ? 503 : 200).end();
  });`,
  ),
  task(
    'code',
    'Restore the queue at start',
    'src/storage/restore.ts',
    `
export async function restoreSnapshot(path: string): Promise<Job[]> {
  if (!existsSync(path)) return [];
  const saved: unknown = JSON.parse(await readFile(path, 'utf8'));
  return Array.isArray(saved) ? saved : [];
}`,
  ),
  task(
    'content',
    'Document the dead-letter list',
    'docs/dead-letters.md',
    `
# Dead letters

A job that has used up its attempts is kept with its last error.
Only the newest thousand are kept, so export them if you need more.`,
  ),
];

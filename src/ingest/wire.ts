import * as z from 'zod';
import type { Batch } from '../model/batch.ts';
import { unpackEvents } from '../model/chunks.ts';
import { HARNESSES } from '../model/events.ts';
import { EDIT_KINDS } from '../model/facts.ts';

// Batches that come from another host or from a file are checked in full: a malformed fact would stop derivation.
// No check may be stricter than the readers are, or one odd value would make a whole backup unfit to import.

const text = z.string();
const optionalText = text.nullable();
const MAX_DATE = 8.64e15;
const time = z.int().min(-MAX_DATE).max(MAX_DATE);
const count = z.int32().min(0);
const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const shortSha = z.string().regex(/^[0-9a-f]{7,64}$/);
/** Checked in one pass: a schema for each number would cost more than the rest of the batch. */
const numbers = z.custom<number[]>(
  (value) => Array.isArray(value) && value.every((item) => item >= 0 && (item | 0) === item),
);
const tokens = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() });
const settings = { model: text.optional(), cwd: text.optional(), remote: text.optional(), branch: text.optional() };
const stamped = { key: z.number(), at: time };

const Event = z.discriminatedUnion('kind', [
  z.object({ ...stamped, kind: z.enum(['context', 'prompt', 'reply', 'reasoning']), text }),
  z.object({ ...stamped, kind: z.literal('call'), id: z.int(), name: text, input: text }),
  z.object({ ...stamped, kind: z.literal('result'), call: z.int(), ok: z.boolean().nullable(), output: text }),
  z.object({ ...stamped, kind: z.literal('usage'), tokens }),
  z.object({ ...stamped, kind: z.literal('settings'), ...settings }),
  z.object({ ...stamped, kind: z.literal('damage'), line: z.int(), cause: text }),
]);

function holdsEvents(chunk: { body: string }): boolean {
  try {
    return z.array(Event).safeParse(unpackEvents(chunk)).success;
  } catch {
    return false;
  }
}

const Chunk = z
  .object({
    firstAt: time,
    lastAt: time,
    calls: count,
    messages: count,
    prompts: count,
    answers: z.array(z.int()),
    body: text,
  })
  .refine(holdsEvents, 'the chunk does not hold events');

const Summary = z.object({
  ...settings,
  startedAt: time.nullable(),
  endedAt: time.nullable(),
  home: text.optional(),
  turns: z.record(text, z.number()),
  prompt: text.optional(),
  sentinel: text.optional(),
  openings: z.array(time),
  calls: count,
  opaqueTools: z.array(text),
  delegated: z.literal(true).optional(),
  damagedLines: z.array(z.int()),
  tokens: tokens.nullable(),
  recentUsage: z.array(z.tuple([z.number(), tokens])),
  announcedCommitAt: time.optional(),
});

const action = { call: z.int(), step: count, at: time, status: z.enum(['pending', 'ok', 'uncertain', 'failed']) };
const lines = { added: numbers, removed: numbers, swaps: numbers };

const Fragment = z.object({
  id: text,
  harness: z.enum(HARNESSES),
  key: text,
  parentId: optionalText,
  locator: optionalText,
  anchors: z.array(text),
  pass: optionalText,
  summary: Summary,
  chunks: z.array(Chunk),
  edits: z.array(
    z.object({
      ...action,
      ...lines,
      path: text,
      kind: z.enum(EDIT_KINDS),
      movedFrom: optionalText,
    }),
  ),
  commands: z.array(
    z.object({
      ...action,
      kind: z.enum(['commit', 'merge', 'pull_request', 'issue']),
      verb: z.string().regex(/^[a-z-]{1,20}$/),
      endedAt: time.nullable(),
      cwd: optionalText,
      subject: optionalText,
      sha: shortSha.nullable(),
      branch: optionalText,
      number: count.nullable(),
      url: optionalText,
    }),
  ),
});

const SessionRecord = z.object({
  id: text,
  key: text,
  rank: z.int(),
  startedAt: z.int().nullable(),
  endedAt: z.int().nullable(),
  reversible: z.boolean(),
  harness: optionalText,
  model: optionalText,
  project: optionalText,
  category: optionalText,
  recommendedCategory: optionalText,
  runType: optionalText,
  contextTier: optionalText,
  abGroup: optionalText,
  outcome: z.enum(['productive', 'noop', 'failed', 'violated_policy']).nullable(),
  exitCode: z.int().nullable(),
  failureReason: optionalText,
  trajectoryPath: optionalText,
  journalPath: optionalText,
  claims: z.array(shortSha),
  grades: z.record(text, z.number().min(0).max(1)),
  raw: text,
});

const Commit = z.object({
  sha,
  parents: z.array(sha),
  authorName: text,
  authorEmail: text,
  authoredAt: time,
  committedAt: time,
  subject: text,
  message: text,
  whole: z.boolean(),
  files: z.array(
    z.object({
      ...lines,
      path: text,
      oldPath: optionalText,
      status: z.enum(['added', 'modified', 'deleted', 'renamed']),
      insertions: count,
      deletions: count,
      cut: z.enum(['binary', 'generated', 'huge', 'missing']).nullable(),
      runs: numbers,
    }),
  ),
});

export const SourceKind = z.enum(['repository', 'records', 'trajectories']);
export const Source = z.object({ kind: SourceKind, path: text });

const Position = Source.extend({
  version: count,
  stamp: text,
  offset: z.int().min(0),
  state: z.unknown(),
  problems: z.array(z.object({ line: z.int().optional(), cause: text })),
});

const entry = { subject: text, reason: optionalText, at: time };

const Wire = z
  .object({
    position: Position,
    records: z.array(SessionRecord),
    fragments: z.array(Fragment),
    commits: z.array(Commit),
    checkouts: z.array(z.object({ path: text, remotes: z.array(text), rootCommits: z.array(sha) })),
    histories: z.array(
      z.object({
        path: text,
        reaches: z.array(z.tuple([sha, z.int().min(0).max(2)])),
        complete: z.boolean(),
        imported: z.boolean().optional(),
      }),
    ),
    checkpoints: z.array(z.object({ checkpoint: text, sessionKey: text })),
    grades: z.array(
      z.object({ ...entry, id: text, dimension: text, score: z.number().min(0).max(1), grader: text, digest: text }),
    ),
    corrections: z.array(z.object({ ...entry, sha, verdict: z.enum(['CONFIRM', 'REJECT']), author: optionalText })),
    tombstones: z.array(text),
  })
  .partial();

type EveryField<T> = T extends object ? { [Key in keyof T]-?: EveryField<T[Key]> } : T;

/** Parsing drops a field that has no schema, so this does not compile until each field of a batch has one. */
export const WireBatch: z.ZodType<Batch> = Wire satisfies EveryField<z.infer<typeof Wire>> extends EveryField<Batch>
  ? unknown
  : never;

const MAX_NAME_BYTES = 2000;

/** Derived tables index these, and an entry too long for an index would stop derivation for every host. */
const indexedNames = ({ records = [], fragments = [] }: Batch): (string | null | undefined)[] => [
  ...records.flatMap(({ id, key, project }) => [id, key, project]),
  ...fragments.flatMap(({ id, key, parentId, summary }) => [id, key, parentId, summary.home, summary.cwd]),
];

/** What a host pushes is held to more than what an admin imports. */
export const PushedBatch = WireBatch.refine(
  (batch) => indexedNames(batch).every((name) => Buffer.byteLength(name ?? '') <= MAX_NAME_BYTES),
  `a key or a working directory is longer than ${MAX_NAME_BYTES} bytes`,
);

import type { Problem } from '../../model/batch.ts';
import { ascending, distinct, indexBy, slices } from '../../model/collections.ts';
import type { CheckpointLink } from '../../model/facts.ts';
import { redact } from '../../privacy/redact.ts';
import { blobTexts, changedEntries, missingObjects, sizesOf } from '../git/objects.ts';
import type { Ref } from '../git/refs.ts';
import { gitLines } from '../git/run.ts';
import { parseObject, stringOf } from '../json.ts';

/** One session's folder in one checkpoint. */
interface SessionFolder {
  checkpoint: string;
  tree: string;
}

export interface CheckpointProgress {
  /** By ref, the tree that was read. */
  trees: Record<string, string>;
  /** Folders whose files the clone lacked, which are tried again. */
  incomplete: SessionFolder[];
}

export interface TranscriptPart {
  oid: string;
  size: number;
}

/** A session's transcript, as far as it went at a checkpoint. */
export interface Snapshot extends CheckpointLink {
  /** Empty if the clone lacks any of them. The link holds all the same. */
  parts: TranscriptPart[];
}

interface Findings {
  snapshots: Snapshot[];
  incomplete: SessionFolder[];
  problems: Problem[];
}

const OWN_REF = /^refs\/entire\/checkpoints\/(?:.*\/)?(\w{1,64})$/;
/** Early versions kept their one session in the checkpoint's own folder. */
const BRANCH_FOLDER = /^(\w\w)\/(\w{1,62})(?:\/\d+)?$/;
const TRANSCRIPT_PART = /^full\.jsonl(?:\.\d+)?$/;
/** The key names the transcript's temporary file, so it can be no path. */
const SESSION_KEY = /^\w[\w.:@-]{0,199}$/;
const MAX_METADATA_BYTES = 1024 * 1024;
const FOLDERS_AT_ONCE = 500;

function checkpointAt(ref: string, path: string): string | undefined {
  const own = OWN_REF.exec(ref)?.[1];
  if (own) return /^\d+$/.test(path) ? own : undefined;
  return BRANCH_FOLDER.exec(path)?.slice(1).join('');
}

async function treesOf(folder: string, refs: Ref[]): Promise<Record<string, string>> {
  const wanted = refs.map(({ sha, name }) => `${sha}^{tree} ${name}`);
  const lines = await gitLines(folder, ['cat-file', '--batch-check=%(rest) %(objectname)'], wanted);
  return Object.fromEntries(lines.filter((line) => line.startsWith('refs/')).map((line) => line.split(' ')));
}

async function changedFolders(
  folder: string,
  before: Record<string, string>,
  now: Record<string, string>,
): Promise<SessionFolder[]> {
  const moved = Object.entries(now).filter(([ref, tree]) => tree !== before[ref]);
  const kept = await sizesOf(folder, distinct(moved.map(([ref]) => before[ref])));
  const pairs = moved.map(([ref, tree]) => ({ tree, since: kept.has(before[ref] ?? '') ? before[ref] : undefined }));
  const changes = await changedEntries(folder, pairs);
  return moved.flatMap(([ref], index) =>
    (changes[index] ?? []).flatMap(({ path, oid, isTree }) => {
      const checkpoint = isTree && checkpointAt(ref, path);
      return checkpoint ? [{ checkpoint, tree: oid }] : [];
    }),
  );
}

async function openFolders(folder: string, sessionFolders: SessionFolder[], findings: Findings): Promise<void> {
  const trees = sessionFolders.map(({ tree }) => tree);
  const [listings, missing] = await Promise.all([
    changedEntries(folder, sessionFolders),
    missingObjects(folder, trees),
  ]);
  const named = sessionFolders.flatMap((sessionFolder, index) => {
    const files = listings[index]?.filter(({ isTree }) => !isTree) ?? [];
    const metadata = files.find(({ path }) => path === 'metadata.json')?.oid;
    const parts = files.filter(({ path }) => TRANSCRIPT_PART.test(path)).sort(ascending(({ path }) => path));
    if (!metadata || !parts.length) return [];
    const oids = parts.map(({ oid }) => oid);
    if (![metadata, ...oids].some((oid) => missing.has(oid))) return [{ ...sessionFolder, metadata, oids }];
    findings.incomplete.push(sessionFolder);
    return missing.has(metadata) ? [] : [{ ...sessionFolder, metadata, oids: [] }];
  });
  const sizes = await sizesOf(folder, distinct(named.flatMap(({ metadata, oids }) => [metadata, ...oids])));
  const small = distinct(named.map(({ metadata }) => metadata)).filter(
    (oid) => (sizes.get(oid) ?? 0) <= MAX_METADATA_BYTES,
  );
  const texts = await blobTexts(folder, small);
  for (const { checkpoint, metadata, oids } of named) {
    const sessionKey = redact(stringOf(parseObject(texts[small.indexOf(metadata)])?.session_id) ?? '');
    const parts = oids.map((oid) => ({ oid, size: sizes.get(oid) ?? 0 }));
    if (SESSION_KEY.test(sessionKey)) findings.snapshots.push({ checkpoint, sessionKey, parts });
    else findings.problems.push({ cause: `Entire checkpoint ${checkpoint}: a metadata.json names no session` });
  }
}

/** What Entire has saved or changed since `before`. It reads no transcript. */
export async function findSnapshots(
  folder: string,
  refs: Ref[],
  before: CheckpointProgress = { trees: {}, incomplete: [] },
): Promise<{ snapshots: Snapshot[]; problems: Problem[]; progress: CheckpointProgress }> {
  const trees = await treesOf(folder, refs);
  const retried = await sizesOf(folder, distinct(before.incomplete.map(({ tree }) => tree)));
  const folders = indexBy(
    [
      ...before.incomplete.filter(({ tree }) => retried.has(tree)),
      ...(await changedFolders(folder, before.trees, trees)),
    ],
    ({ checkpoint, tree }) => `${checkpoint} ${tree}`,
  );
  const findings: Findings = { snapshots: [], incomplete: [], problems: [] };
  for (const some of slices([...folders.values()], FOLDERS_AT_ONCE)) await openFolders(folder, some, findings);
  const { snapshots, incomplete, problems } = findings;
  const skipped = distinct(incomplete.map(({ checkpoint }) => checkpoint));
  if (skipped.length) {
    const cause = `the clone lacks files of ${skipped.length} of Entire's checkpoints, such as ${skipped[0]}. They will be read once they are fetched`;
    problems.unshift({ cause });
  }
  return { snapshots, problems, progress: { trees, incomplete } };
}

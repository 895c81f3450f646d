import { createHash, type Hash } from 'node:crypto';
import { gitBytes, gitLines } from './run.ts';

export interface TreeEntry {
  path: string;
  oid: string;
  isTree: boolean;
}

const SHA1_DIGITS = 40;

/** Once given an object's content, its digest is the object's id in the repository that `sibling` is an id from. */
export const objectHash = (type: 'blob' | 'tree', size: number, sibling: string): Hash =>
  createHash(sibling.length === SHA1_DIGITS ? 'sha1' : 'sha256').update(`${type} ${size}\0`);

/** What the clone lacks of the files of these commits or trees. In a partial clone, other commands die at one. */
export async function missingObjects(folder: string, revisions: string[]): Promise<Set<string>> {
  const listing = await gitLines(
    folder,
    ['rev-list', '--objects', '--no-walk', '--quiet', '--missing=print', '--stdin'],
    revisions,
  );
  return new Set(listing.map((line) => line.slice(1)));
}

/** An object that has been pruned has no entry. */
export async function sizesOf(folder: string, oids: string[]): Promise<Map<string, number>> {
  const lines = await gitLines(folder, ['cat-file', '--batch-check=%(objectname) %(objectsize)'], oids);
  const sizes = lines.map((line) => line.split(' ')).filter(([, size]) => size !== 'missing');
  return new Map(sizes.map(([oid = '', size]) => [oid, Number(size)]));
}

/** The texts of small blobs that the clone has, in order. */
export async function blobTexts(folder: string, oids: string[]): Promise<string[]> {
  const output = await gitBytes(folder, ['cat-file', '--batch=%(objectsize)'], oids);
  let end = -1;
  return oids.map(() => {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + Number(output.toString('latin1', end + 1, start));
    return output.toString('utf8', start, end);
  });
}

/** For each tree, its entries at any depth that are new or changed since the other. Without one, all are. */
export async function changedEntries(
  folder: string,
  pairs: { tree: string; since?: string }[],
): Promise<TreeEntry[][]> {
  const input = pairs.map(({ tree, since = objectHash('tree', 0, tree).digest('hex') }) => `${since} ${tree}`);
  const lines = await gitLines(folder, ['diff-tree', '--stdin', '-r', '-t', '--diff-filter=d'], input);
  // git echoes each pair that it can read, and then lists its changes.
  const changes = new Map<string, TreeEntry[]>();
  let entries: TreeEntry[] = [];
  for (const line of lines) {
    if (line.startsWith(':')) {
      const [meta = '', path = ''] = line.split('\t');
      const [, mode, , oid = ''] = meta.split(' ');
      entries.push({ path, oid, isTree: mode === '040000' });
    } else {
      entries = [];
      changes.set(line, entries);
    }
  }
  return input.map((pair) => changes.get(pair) ?? []);
}

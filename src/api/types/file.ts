import { historyOf } from '../../readers/git/blame.ts';
import { requireRevision } from '../../service/clones.ts';
import type { RepositoryRow } from '../../store/facts/repositories.ts';
import {
  type FileRef,
  fileCommitListing,
  fileKey,
  fileListing,
  fileOfKey,
  fileSessionListing,
  type SessionFileRow,
  sessionFileKey,
} from '../../store/reads/files.ts';
import type { Scope } from '../../store/reads/filters.ts';
import { builder, globalId } from '../builder.ts';
import type { Context } from '../context.ts';
import { clonesOf, findFile } from '../find.ts';
import { commitPage } from '../links.ts';
import { allRepositories, commitBySha, sessionById, sessionFileByKey } from '../lookups.ts';
import { type Page, type PageArgs, pageOfArray, pageOfList, plainly, windowOf } from '../paging.ts';
import { Commits, File, FileSessions, Files, Repository } from '../refs.ts';
import { directionArg, FileFilter, minLevelArg, REPOSITORY_NAME, resolveFilter } from './inputs.ts';

/** `owner` is a repository's id. */
export const filteredFiles = (
  context: Context,
  args: PageArgs & { direction: string },
  scope: Scope,
  owner?: string,
): Promise<Page<FileRef>> =>
  pageOfList(
    context,
    windowOf(args, { sort: 'string', descending: args.direction === 'DESC' }),
    { name: ['files', scope, Boolean(owner)], listing: () => fileListing(scope, Boolean(owner)), owner },
    ([path, repositoryId]) => plainly({ repositoryId, path: String(path) }),
  );

builder.node(File, {
  description: 'A path in a repository that a commit or a session has changed.',
  id: { resolve: fileKey },
  async loadWithoutCache(key, context) {
    const { repositoryId, path } = fileOfKey(key);
    const known = (await allRepositories(context.reads)).has(repositoryId);
    return known ? findFile(context, path, globalId('Repository', repositoryId)) : null;
  },
  fields: (t) => ({
    path: t.exposeString('path', { description: "From the repository's root." }),
    repository: t.field({
      type: Repository,
      description: 'The repository that it is in.',
      resolve: async ({ repositoryId }, _, { reads }) =>
        (await allRepositories(reads)).get(repositoryId) as RepositoryRow,
    }),
    sessions: t.field({
      type: FileSessions.connection,
      description: 'Sessions that changed it under this path, committed or not, by the time of their last change.',
      args: {
        ...t.arg.connectionArgs(),
        minLevel: minLevelArg(t.arg),
        direction: directionArg(t.arg, 'DESC'),
        committed: t.arg.boolean({ description: 'False gives the edits that no commit shows.' }),
      },
      extensions: { typical: 20 },
      resolve(file, { minLevel, committed, ...args }, context) {
        const list = {
          name: ['file sessions', minLevel, committed],
          listing: () => fileSessionListing(minLevel, { committed }),
          owner: fileKey(file),
        };
        return pageOfList(context, windowOf(args, { descending: args.direction === 'DESC' }), list, async ([, id]) => {
          const [node, data] = await Promise.all([
            context.reads.load(sessionById, id),
            context.reads.load(sessionFileByKey, sessionFileKey(id, file)),
          ]);
          return { node: data && node, data: data as SessionFileRow };
        });
      },
    }),
    commits: t.field({
      type: Commits.connection,
      description:
        'Commits that changed it, following renames, by author date. Each change comes once, from whichever branch holds it.',
      args: {
        ...t.arg.connectionArgs(),
        direction: directionArg(t.arg, 'DESC'),
        rev: t.arg.string({ description: "Only this revision's history. That needs a clone on the server." }),
      },
      extensions: { cost: 100, typical: 20 },
      async resolve(file, args, context) {
        const descending = args.direction === 'DESC';
        if (!args.rev)
          return commitPage(context, args, descending, {
            name: ['file commits'],
            listing: () => fileCommitListing,
            owner: fileKey(file),
          });
        const clone = await requireRevision(await clonesOf(context, [file.repositoryId]), args.rev);
        return pageOfArray(
          context,
          windowOf(args, { descending }),
          await historyOf(clone.path, clone.sha, file.path),
          ({ sha, authoredAt }) => [authoredAt, sha],
          ({ sha }) => plainly(context.reads.load(commitBySha, sha)),
        );
      },
    }),
  }),
});

builder.queryFields((t) => ({
  file: t.field({
    type: File,
    nullable: true,
    description: 'By path. Null if no commit and no session has changed it.',
    args: {
      path: t.arg.string({ required: true, description: "From the repository's root, or absolute." }),
      repository: t.arg.string({ description: `${REPOSITORY_NAME} It may be left out when only one holds the file.` }),
    },
    resolve: (_, { path, repository }, context) => findFile(context, path, repository),
  }),
  files: t.field({
    type: Files.connection,
    description: 'Files that commits have changed, by path.',
    args: {
      ...t.arg.connectionArgs(),
      filter: t.arg({ type: FileFilter, description: 'Which files.' }),
      direction: directionArg(t.arg, 'ASC'),
    },
    resolve: async (_, args, context) => filteredFiles(context, args, await resolveFilter(context, args.filter)),
  }),
}));

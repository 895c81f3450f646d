import { findRevision } from '../../service/clones.ts';
import { builder } from '../builder.ts';
import { connectionOf } from '../connection.ts';
import { clonesOf, findRepository } from '../find.ts';
import { RUNS_GIT } from '../limits.ts';
import { filteredCommits, filteredSessions } from '../links.ts';
import { allRepositories, commitBySha } from '../lookups.ts';
import { pageOfArray, plainly, windowOf } from '../paging.ts';
import { Commit, Commits, Files, Repository, Sessions } from '../refs.ts';
import { filteredFiles } from './file.ts';
import {
  CommitFilter,
  CommitOrderInput,
  directionArg,
  REPOSITORY_NAME,
  resolveFilter,
  SessionFilter,
  SessionOrderInput,
} from './inputs.ts';

builder.node(Repository, {
  description: 'One project, however many clones and worktrees it has.',
  id: { resolve: ({ id }) => id },
  loadWithoutCache: async (id, { reads }) => (await allRepositories(reads)).get(id),
  fields: (t) => ({
    name: t.exposeString('name', { description: "Its remote's name, else its folder's." }),
    remotes: t.exposeStringList('remotes', { description: 'As host/owner/name.' }),
    ingested: t.exposeBoolean('ingested', { description: 'False if it is known only because a session worked in it.' }),
    commit: t.field({
      type: Commit,
      nullable: true,
      description:
        'The commit that a revision names in a clone on the server. Null if there is none, or it has not been read.',
      args: { rev: t.arg.string({ required: true, defaultValue: 'HEAD', description: 'A branch, a tag or a SHA.' }) },
      extensions: RUNS_GIT,
      async resolve({ id }, { rev }, context) {
        const found = await findRevision(await clonesOf(context, [id]), rev);
        return found && context.reads.load(commitBySha, found.sha);
      },
    }),
    sessions: t.field({
      type: Sessions.connection,
      description: 'Root sessions that worked in it, newest first unless ordered otherwise.',
      args: {
        ...t.arg.connectionArgs(),
        filter: t.arg({ type: SessionFilter, description: 'Which sessions.' }),
        orderBy: t.arg({ type: SessionOrderInput, description: 'Their order.' }),
      },
      resolve: async ({ id }, args, context) =>
        filteredSessions(context, args, await resolveFilter(context, args.filter), id),
    }),
    commits: t.field({
      type: Commits.connection,
      description: 'Its commits, newest first unless ordered otherwise.',
      args: {
        ...t.arg.connectionArgs(),
        filter: t.arg({ type: CommitFilter, description: 'Which commits.' }),
        orderBy: t.arg({ type: CommitOrderInput, description: 'Their order.' }),
      },
      resolve: async ({ id }, args, context) =>
        filteredCommits(context, args, await resolveFilter(context, args.filter), id),
    }),
    files: t.field({
      type: Files.connection,
      description: 'Files that its commits have changed, by path.',
      args: {
        ...t.arg.connectionArgs(),
        pathPrefix: t.arg.string({ description: 'Only files whose path starts with this.' }),
        direction: directionArg(t.arg, 'ASC'),
      },
      resolve: ({ id }, args, context) => filteredFiles(context, args, { pathPrefix: args.pathPrefix }, id),
    }),
  }),
});

const Repositories = connectionOf('Repository', Repository, 'repositories');

builder.queryFields((t) => ({
  repository: t.field({
    type: Repository,
    nullable: true,
    description: 'Null if none is known by that name.',
    args: { name: t.arg.string({ required: true, description: REPOSITORY_NAME }) },
    resolve: (_, { name }, context) => findRepository(context, name),
  }),
  repositories: t.field({
    type: Repositories.connection,
    description: 'Every repository that is known, by name.',
    args: { ...t.arg.connectionArgs(), direction: directionArg(t.arg, 'ASC') },
    extensions: { typical: 10 },
    async resolve(_, args, context) {
      const window = windowOf(args, { sort: 'string', descending: args.direction === 'DESC' });
      return pageOfArray(
        context,
        window,
        [...(await allRepositories(context.reads)).values()],
        ({ name, id }) => [name, id],
        plainly,
      );
    },
  }),
}));

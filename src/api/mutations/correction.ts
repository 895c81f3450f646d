import { distinct } from '../../model/collections.ts';
import { redact } from '../../privacy/redact.ts';
import { amend } from '../../service/ledger.ts';
import { storeCorrections, withdrawCorrection } from '../../store/facts/ledger.ts';
import type { CommitRow } from '../../store/reads/commits.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { findCommit } from '../find.ts';
import { commitBySha } from '../lookups.ts';
import { Commit } from '../refs.ts';
import { CorrectionVerdict } from '../types/commit.ts';
import { attempt, blaming, InputError, nameArgument, payloadOf, SESSION_ARGUMENT, sessionArgument } from './payload.ts';

async function commitArgument(context: Context, sha: string): Promise<CommitRow> {
  const commit = await findCommit(context, sha).catch(blaming('INVALID', 'commit'));
  if (!commit) throw new InputError('NOT_FOUND', ['commit'], `There is no commit ${sha}.`);
  return commit;
}

const Payload = payloadOf<{ sha: string }>('EdgeCorrection');
builder.objectField(Payload, 'commit', (t) =>
  t.field({
    type: Commit,
    nullable: true,
    description: 'The commit, with its links as they are now. Null if there are errors.',
    resolve: ({ sha }, _, { reads }) => (sha ? reads.load(commitBySha, sha) : null),
  }),
);

const COMMIT_ARGUMENT = { required: true, description: "The commit's SHA, or a unique prefix." } as const;

builder.mutationFields((t) => ({
  edgeCorrect: t.field({
    type: Payload,
    description:
      'Confirms or rejects a link. That wins over inference, holds for later forms of the commit and is kept through a rebuild. Needs the GRADE scope.',
    args: {
      session: t.arg.string(SESSION_ARGUMENT),
      commit: t.arg.string(COMMIT_ARGUMENT),
      verdict: t.arg({ type: CorrectionVerdict, required: true, description: 'Whether the link is right.' }),
      reason: t.arg.string({ required: true, description: 'Why.' }),
      author: t.arg.string({ description: "Who says so. By default, the token's name." }),
    },
    resolve: (_, { verdict, ...args }, context) =>
      attempt(context, ['GRADE'], async () => {
        const [{ id: subject }, { sha }] = [
          await sessionArgument(context, args.session),
          await commitArgument(context, args.commit),
        ];
        if (!args.reason.trim()) throw new InputError('INVALID', ['reason'], 'Give a reason.');
        const author = redact(nameArgument(args.author ?? context.principal.name, 'author'));
        await amend(context.service, (tx) =>
          storeCorrections(tx, [{ subject, sha, verdict, author, reason: redact(args.reason), at: Date.now() }]),
        );
        return { sha };
      }),
  }),
  edgeCorrectionWithdraw: t.field({
    type: Payload,
    description: 'Leaves a link to inference again. Needs the GRADE scope.',
    args: { session: t.arg.string(SESSION_ARGUMENT), commit: t.arg.string(COMMIT_ARGUMENT) },
    resolve: (_, args, context) =>
      attempt(context, ['GRADE'], async () => {
        const [{ id, trajectoryId }, { sha }] = [
          await sessionArgument(context, args.session),
          await commitArgument(context, args.commit),
        ];
        if (!(await amend(context.service, (tx) => withdrawCorrection(tx, sha, distinct([id, trajectoryId])))))
          throw new InputError(
            'NOT_FOUND',
            ['commit'],
            'That link has no correction. One that was made on an earlier form of the commit is withdrawn there.',
          );
        return { sha };
      }),
  }),
}));

import { distinct } from '../../model/collections.ts';
import { finishSession } from '../../service/finish.ts';
import { amend } from '../../service/ledger.ts';
import { bindingsOfTrajectories } from '../../store/derived/bindings.ts';
import { storeTombstones } from '../../store/facts/ledger.ts';
import { builder, globalId } from '../builder.ts';
import { sessionById } from '../lookups.ts';
import { Session } from '../refs.ts';
import { attempt, blaming, InputError, payloadOf, sessionArgument } from './payload.ts';

/** For a mutation whose result is a session. */
export function sessionPayloadOf(name: string) {
  const payload = payloadOf<{ sessionId: string }>(name);
  builder.objectField(payload, 'session', (t) =>
    t.field({
      type: Session,
      nullable: true,
      description: 'The session, as it is now. Null if there are errors.',
      resolve: ({ sessionId }, _, { reads }) => (sessionId ? reads.load(sessionById, sessionId) : null),
    }),
  );
  return payload;
}

const FinishPayload = sessionPayloadOf('SessionFinish');

const ForgetPayload = payloadOf<{ ids: string[] }>('SessionForget');
builder.objectField(ForgetPayload, 'forgottenIds', (t) =>
  t.idList({
    description: 'The session, and any whose trajectory went with it.',
    resolve: ({ ids = [] }) => ids.map((id) => globalId('Session', id)),
  }),
);

builder.mutationFields((t) => ({
  sessionFinish: t.field({
    type: FinishPayload,
    description:
      "Takes a launcher's record, and reads that session's trajectory and commits up to now. Safe to retry. Needs the INGEST and READ scopes.",
    args: {
      record: t.arg({
        type: 'JSONObject',
        required: true,
        description: 'A line of session-records.jsonl. Without an end, it ends now.',
      }),
    },
    resolve: (_, { record }, context) =>
      attempt(context, ['INGEST', 'READ'], async () => ({
        sessionId: await finishSession(context.service, record).catch(blaming('INVALID', 'record')),
      })),
  }),
  sessionForget: t.field({
    type: ForgetPayload,
    description:
      "Removes a session's record, trajectory, subagents and grades for good, even if its files are read again. Needs the ADMIN scope.",
    args: {
      session: t.arg.string({ required: true, description: "The session's id or whole key." }),
      sharedTrajectory: t.arg.boolean({
        required: true,
        defaultValue: false,
        description: 'Go ahead even if other sessions have a part of its trajectory, which they then lose.',
      }),
    },
    resolve: (_, args, context) =>
      attempt(context, ['ADMIN'], async () => {
        const { id, key, harnessKey, trajectoryId } = await sessionArgument(context, args.session);
        if (![id, globalId('Session', id), key, harnessKey].includes(args.session))
          throw new InputError('INVALID', ['session'], `This cannot be undone, so give the whole key: ${key}.`);
        const others = (await bindingsOfTrajectories(context.service.store.db, distinct([trajectoryId]))).filter(
          (other) => other.id !== id,
        );
        if (others.length && !args.sharedTrajectory) {
          const keys = others.map((other) => other.key).join(', ');
          throw new InputError(
            'INVALID',
            ['sharedTrajectory'],
            `Its trajectory is also that of ${keys}, who would lose it. Confirm that to go ahead.`,
          );
        }
        await amend(context.service, (tx) => storeTombstones(tx, distinct([id, trajectoryId])));
        return { ids: [id, ...others.map((other) => other.id)] };
      }),
  }),
}));

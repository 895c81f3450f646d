import { amend } from '../../service/ledger.ts';
import { listSources, removeSource } from '../../store/facts/sources.ts';
import { builder } from '../builder.ts';
import { attempt, InputError, payloadOf } from './payload.ts';

const Payload = payloadOf<object>('SourceRemove');

builder.mutationField('sourceRemove', (t) =>
  t.field({
    type: Payload,
    description: 'Stops reading a source. What was read from it stays. Needs the ADMIN scope.',
    args: {
      path: t.arg.string({ required: true, description: 'As `ingestion` lists it.' }),
      host: t.arg.string({ description: 'It may be left out when only one host has that path.' }),
    },
    resolve: (_, { path, host }, context) =>
      attempt(context, ['ADMIN'], () =>
        amend(context.service, async (tx) => {
          const named = (await listSources(tx, host ?? undefined)).filter(
            (source) => source.path === path && source.origin !== 'removed',
          );
          const hosts = [...new Set(named.map((source) => source.host))];
          if (!named.length)
            throw new InputError('NOT_FOUND', ['path'], `${path} is not a source. \`receipts sources\` lists them.`);
          if (hosts.length > 1)
            throw new InputError(
              'AMBIGUOUS',
              ['host'],
              `Several hosts read that path. Name one of them: ${hosts.join(', ')}.`,
            );
          for (const source of named) await removeSource(tx, source.host, source);
          return {};
        }),
      ),
  }),
);

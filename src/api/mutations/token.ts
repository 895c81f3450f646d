import type { Scope } from '../../model/access.ts';
import { distinct } from '../../model/collections.ts';
import { amend } from '../../service/ledger.ts';
import { hashOf, newSecret } from '../../service/secrets.ts';
import { addToken, listTokens, removeToken, type TokenRow } from '../../store/facts/tokens.ts';
import { builder, enumOf } from '../builder.ts';
import { demand } from '../context.ts';
import { attempt, InputError, payloadOf } from './payload.ts';

const ScopeEnum = enumOf<Scope>('Scope', 'What a token may do.', {
  READ: 'Query everything but the text of transcripts and source code. This is all that a selector needs.',
  TRANSCRIPTS: 'READ, and prompts, replies, tool inputs and outputs, raw records, diffs and lines.',
  GRADE: 'READ, and read diffs and lines, submit grades and correct links.',
  INGEST: 'Push batches. With READ, finish sessions too.',
  ADMIN: 'Everything, with tokens, sources, export, import and forget.',
});

const Token = builder.objectRef<TokenRow>('Token').implement({
  description: 'A bearer token. Only its hash is stored.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'What it is revoked by.' }),
    scopes: t.expose('scopes', { type: [ScopeEnum], description: 'What it may do.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
  }),
});

const CreatePayload = payloadOf<{ secret: string }>('TokenCreate');
builder.objectField(CreatePayload, 'secret', (t) =>
  t.exposeString('secret', {
    nullable: true,
    description: 'The token itself, which is shown only this once. Null if there are errors.',
  }),
);
const RevokePayload = payloadOf<object>('TokenRevoke');

const NAME = { required: true, description: "The token's name." } as const;

builder.queryField('tokens', (t) =>
  t.field({
    type: [Token],
    description: 'The tokens that have been created. Needs the ADMIN scope.',
    resolve(_, __, context) {
      demand(context, 'ADMIN');
      return listTokens(context.reads.db);
    },
  }),
);

builder.mutationFields((t) => ({
  tokenCreate: t.field({
    type: CreatePayload,
    description: 'Makes a token. Needs the ADMIN scope.',
    args: {
      name: t.arg.string(NAME),
      scopes: t.arg({ type: [ScopeEnum], required: true, description: 'What it may do.' }),
    },
    resolve: (_, { name, scopes }, context) =>
      attempt(context, ['ADMIN'], async () => {
        if (!/^[\w.-]{1,64}$/.test(name))
          throw new InputError('INVALID', ['name'], 'A name is 1 to 64 letters, digits, dots, dashes and underscores.');
        if (!scopes.length) throw new InputError('INVALID', ['scopes'], 'Give at least one scope.');
        const secret = newSecret();
        const token = { name, hash: hashOf(secret), scopes: distinct(scopes), createdAt: Date.now() };
        if (name === 'admin' || !(await amend(context.service, (tx) => addToken(tx, token))))
          throw new InputError('NAME_TAKEN', ['name'], `There is already a token named ${name}. Choose another name.`);
        return { secret };
      }),
  }),
  tokenRevoke: t.field({
    type: RevokePayload,
    description: 'Revokes a token at once, on every server of this store. Needs the ADMIN scope.',
    args: { name: t.arg.string(NAME) },
    resolve: (_, { name }, context) =>
      attempt(context, ['ADMIN'], async () => {
        if (!(await amend(context.service, (tx) => removeToken(tx, name))))
          throw new InputError('NOT_FOUND', ['name'], `There is no token named ${name}.`);
        return {};
      }),
  }),
}));

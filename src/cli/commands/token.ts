import type { Command } from 'commander';
import { SCOPES, type Scope } from '../../model/access.ts';
import { accepted, withApi } from '../api.ts';
import { CreateTokenDocument, RevokeTokenDocument, TokensDocument } from '../operations.generated.ts';
import { JSON_OPTION, listOf } from '../options.ts';
import { present, print } from '../output.ts';
import { minute, table } from '../views/text.ts';

const moreScopes = (text: string, earlier: Scope[] = []): Scope[] => [...earlier, ...listOf(SCOPES)(text)];

export function addToken(program: Command): void {
  const token = program.command('token').description('create, list or revoke API tokens');
  token
    .command('create')
    .description('Make a token and print it. Only its hash is stored, so it cannot be shown again.')
    .argument('<name>', 'what to revoke it by')
    .option('--scope <list>', 'read, transcripts, grade, ingest or admin, joined by commas (default: read)', moreScopes)
    .option(...JSON_OPTION)
    .action(async (name: string, { scope: scopes = ['READ'], json }: { scope?: Scope[]; json?: boolean }) => {
      const { secret } = accepted((await withApi((api) => api.ask(CreateTokenDocument, { name, scopes }))).tokenCreate);
      await present({ json }, { name, scopes, token: secret }, () => [String(secret)]);
    });
  token
    .command('list', { isDefault: true })
    .description('List the tokens.')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) =>
      present(options, (await withApi((api) => api.ask(TokensDocument, {}))).tokens, (tokens) =>
        tokens.length
          ? table(
              tokens.map(({ name, scopes, createdAt }) => [name, scopes.join(',').toLowerCase(), minute(createdAt)]),
              ['NAME', 'SCOPES', 'CREATED (UTC)'],
            )
          : ['No token has been created. `receipts token create` makes one.'],
      ),
    );
  token
    .command('revoke')
    .description('Revoke a token at once.')
    .argument('<name>', 'its name')
    .action(async (name: string) => {
      accepted((await withApi((api) => api.ask(RevokeTokenDocument, { name }))).tokenRevoke);
      await print(`Revoked ${name}.`);
    });
}

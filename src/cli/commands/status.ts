import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { accepted, withApi } from '../api.ts';
import { RemoveSourceDocument, SourcesDocument, StatusDocument } from '../operations.generated.ts';
import { JSON_OPTION } from '../options.ts';
import { present, print } from '../output.ts';
import { statusView } from '../views/ingestion.ts';
import { table } from '../views/text.ts';

export function addStatus(program: Command): void {
  program
    .command('status')
    .summary("show each source's position, lag and last error")
    .description("Show each source's position, lag and last error, and what was skipped.")
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) =>
      present(options, (await withApi((api) => api.ask(StatusDocument, {}))).ingestion, statusView),
    );

  const sources = program.command('sources').description('list or remove the remembered sources');
  sources
    .command('list', { isDefault: true })
    .description('List the remembered sources.')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) => {
      const { ingestion } = await withApi((api) => api.ask(SourcesDocument, {}));
      await present(options, ingestion.sources, (all) =>
        all.length
          ? table(
              all.map(({ host, kind, path, discovered }) => [
                host !== ingestion.host && host,
                kind.toLowerCase(),
                path,
                discovered && 'discovered',
              ]),
            )
          : ['No source is known yet. Run `receipts ingest`.'],
      );
    });
  sources
    .command('remove')
    .description('Stop reading a source. What was read from it stays.')
    .argument('<path>', 'as `receipts sources` lists it')
    .option('--host <name>', 'whose source it is, if several hosts have that path')
    .action(async (given: string, { host }: { host?: string }) => {
      const spellings = [given, resolve(given), existsSync(given) && realpathSync(given)];
      const path = await withApi(async (api) => {
        const { ingestion } = await api.ask(SourcesDocument, {});
        const known = ingestion.sources.find((source) => spellings.includes(source.path))?.path ?? given;
        accepted((await api.ask(RemoveSourceDocument, { path: known, host })).sourceRemove);
        return known;
      });
      await print(`${path} is no longer read. What was read from it stays.`);
    });
}

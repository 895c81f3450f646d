import type { Command } from 'commander';
import { readSettings } from '../../config/settings.ts';
import { requireSession, withApi } from '../api.ts';
import { ReportDocument } from '../operations.generated.ts';
import { JSON_OPTION } from '../options.ts';
import { present } from '../output.ts';

export function addReport(program: Command): void {
  program
    .command('report')
    .summary("print a session's report card, or add it to a journal")
    .description("Print a session's report card in Markdown: its credited commits, files and findings.")
    .argument('<session>', 'its key, its id, or the start of its key')
    .option('--append <journal>', 'add the card to this file, or replace the one that is there')
    .option(...JSON_OPTION)
    .action(async (key: string, options: { append?: string; json?: boolean }) => {
      const session = requireSession((await withApi((api) => api.ask(ReportDocument, { key }))).session, key);
      if (options.append)
        await (await import('../journal.ts')).putCard(readSettings().dataDir, options.append, session.report);
      await present(options, session, ({ report }) => [
        options.append ? `Wrote the card of ${session.key} to ${options.append}.` : report.trimEnd(),
      ]);
    });
}

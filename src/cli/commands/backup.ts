import { createWriteStream, openSync, renameSync, rmSync } from 'node:fs';
import type { Command } from 'commander';
import { causeOf, UserError } from '../../model/errors.ts';
import { accepted, withApi } from '../api.ts';
import { ForgetDocument } from '../operations.generated.ts';
import { print } from '../output.ts';

/** An earlier backup of that name stays whole until the new one is. */
async function exportTo(file: string): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  try {
    const fd = openSync(draft, 'wx', 0o600);
    await withApi((api) => api.exportTo(createWriteStream(draft, { fd, flush: true })));
    renameSync(draft, file);
  } catch (error) {
    throw new UserError(`Cannot export to ${file}: ${causeOf(error)}`);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function addBackup(program: Command): void {
  program
    .command('export')
    .summary('write all facts, grades and corrections to a file')
    .description(
      'Write all facts, grades and corrections to a file, as a backup or for another store. It holds transcripts, so only you can read it.',
    )
    .argument('<file>', 'such as receipts.jsonl.gz')
    .action(async (file: string) => {
      await exportTo(file);
      await print(`Exported to ${file}.`);
    });

  program
    .command('import')
    .summary('add an export to the store')
    .description(
      'Add an export to whatever the store holds. The whole file is checked first, and importing it twice changes nothing.',
    )
    .argument('<file>', 'a file that `receipts export` wrote')
    .action(async (file: string) => {
      const { importFile } = await import('../../ingest/backup.ts');
      await withApi(async (api) => importFile(file, await api.sink()));
      await print(`Imported ${file}.`);
    });

  program
    .command('forget')
    .summary('remove a session for good')
    .description(
      "Remove a session's record, trajectory, subagents and grades for good, even if its files are read again.",
    )
    .argument('<session>', 'its whole key, or its id')
    .option(
      '--shared-trajectory',
      'go ahead even if other sessions have a part of its trajectory, which they then lose',
    )
    .action(async (session: string, options: { sharedTrajectory?: boolean }) => {
      const { sessionForget } = await withApi((api) =>
        api.ask(ForgetDocument, { session, sharedTrajectory: Boolean(options.sharedTrajectory) }),
      );
      const [error] = sessionForget.userErrors;
      if (error?.field.includes('sharedTrajectory'))
        throw new UserError(`${error.message} The flag for that is --shared-trajectory.`);
      accepted(sessionForget);
      await print(`Forgot ${session}.`);
    });
}

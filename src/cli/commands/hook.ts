import { resolve } from 'node:path';
import type { Command } from 'commander';
import { CommitHook } from '../commit-hook.ts';
import { print } from '../output.ts';

const REPO_OPTION = ['--repo <dir>', 'the repository', '.'] as const;

async function install({ repo }: { repo: string }): Promise<void> {
  const hook = await CommitHook.of(resolve(repo));
  hook.install();
  await print(
    `Installed ${hook.path}.`,
    ...(hook.keepsAnother ? [`The hook that was there is now ${hook.keptPath}, and runs first.`] : []),
    "Have your launcher set RECEIPTS_SESSION_ID to the session's key.",
  );
}

async function uninstall({ repo }: { repo: string }): Promise<void> {
  const hook = await CommitHook.of(resolve(repo));
  if (!hook.installed) return print(`Nothing to remove: Receipts has no hook at ${hook.path}.`);
  const restoring = hook.keepsAnother;
  hook.uninstall();
  await print(restoring ? `Put the earlier hook back at ${hook.path}.` : `Removed ${hook.path}.`);
}

export function addHook(program: Command): void {
  const hook = program.command('hook').description("stamp commits with their session's key");
  hook
    .command('install')
    .description(
      'Add a prepare-commit-msg hook that stamps Git-Session-Id from RECEIPTS_SESSION_ID or GIT_COMMITTER_SESSION_ID. An existing hook is kept.',
    )
    .option(...REPO_OPTION)
    .action(install);
  hook
    .command('uninstall')
    .description('Remove the hook, and put back the one that was there before.')
    .option(...REPO_OPTION)
    .action(uninstall);
}

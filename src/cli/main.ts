#!/usr/bin/env node
import { Command } from 'commander';
import { causeOf } from '../model/errors.ts';
import { explainFault } from '../store/faults.ts';
import { addAudit } from './commands/audit.ts';
import { addBackup } from './commands/backup.ts';
import { addBlame } from './commands/blame.ts';
import { addDemo } from './commands/demo.ts';
import { addFinish } from './commands/finish.ts';
import { addHook } from './commands/hook.ts';
import { addIngest } from './commands/ingest.ts';
import { addQuery } from './commands/query.ts';
import { addReport } from './commands/report.ts';
import { addRewards } from './commands/rewards.ts';
import { addServe } from './commands/serve.ts';
import { addShow } from './commands/show.ts';
import { addStatus } from './commands/status.ts';
import { addToken } from './commands/token.ts';
import { addTrace } from './commands/trace.ts';
import { addVitals } from './commands/vitals.ts';
import { warn } from './output.ts';

const SETTINGS = `
Settings:
  RECEIPTS_DATA_DIR       the folder of the embedded store
  RECEIPTS_DATABASE_URL   use this Postgres server instead
  RECEIPTS_URL            send commands to this remote server
  RECEIPTS_TOKEN          the token to send, or the one with full access that serve accepts
  RECEIPTS_CONFIG         the configuration file: sources, goals and thresholds

Start with \`receipts demo\`, or with \`receipts ingest\` for your own agents' history.`;

const GROUPS = {
  'Collect:': [addIngest, addServe, addStatus, addDemo],
  'Investigate:': [addBlame, addShow, addAudit, addTrace, addQuery],
  'Run a fleet:': [addFinish, addReport, addVitals, addRewards, addHook],
  'Administer:': [addToken, addBackup],
};

const program = new Command('receipts')
  .description('Which agent session provably produced this commit, file or line?')
  .version(VERSION)
  .showHelpAfterError('Add --help to see how the command is used.')
  .addHelpText('after', SETTINGS);
for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of commands) add(program);
}

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch(async (error) => {
  const { redact } = await import('../privacy/redact.ts');
  warn(`error: ${explainFault(error) ?? redact(causeOf(error))}`);
  process.exitCode = 1;
});

import type { Command } from 'commander';
import { type Api, withApi } from '../api.ts';
import { AuditDocument } from '../operations.generated.ts';
import { instant, JSON_OPTION, wholeNumber } from '../options.ts';
import { present } from '../output.ts';
import { auditView } from '../views/fleet.ts';

interface AuditOptions {
  since?: string;
  until?: string;
  limit: number;
  json?: boolean;
}

export async function audit(api: Api, { json, ...variables }: AuditOptions): Promise<void> {
  await present({ json }, (await api.ask(AuditDocument, variables)).audit, auditView);
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .summary('check session records against the evidence')
    .description(
      'Check session records against the evidence: how much they over-claim, whose the refuted commits are, and what cannot be verified.',
    )
    .option('--since <time>', 'only sessions that started at or after this', instant)
    .option('--until <time>', 'only sessions that started before this', instant)
    .option('--limit <n>', 'how many claims of each verdict to list', wholeNumber(0, 1000), 20)
    .option(...JSON_OPTION)
    .action((options: AuditOptions) => withApi((api) => audit(api, options)));
}

import type { Command } from 'commander';
import { type Api, withApi } from '../api.ts';
import { AllVitalsDocument, VitalsLineDocument } from '../operations.generated.ts';
import { type FilterOptions, filterOf, instant, JSON_OPTION, wholeNumber, withFilter } from '../options.ts';
import { print, printJson } from '../output.ts';

type VitalsOptions = FilterOptions & { days: number; until?: string; json?: boolean };

export async function vitals(api: Api, options: VitalsOptions): Promise<void> {
  const variables = { days: options.days, until: options.until, filter: filterOf(options) };
  if (options.json) await printJson((await api.ask(AllVitalsDocument, variables)).vitals);
  else await print((await api.ask(VitalsLineDocument, variables)).vitals.line);
}

export function addVitals(program: Command): void {
  const command = program
    .command('vitals')
    .summary('print how the fleet is doing, in one line')
    .description(
      "Print how the fleet is doing, in one line for the next session's context. A figure with no data is left out.",
    )
    .option('--days <n>', 'the length of the window', wholeNumber(1), 7)
    .option('--until <time>', 'the end of the window (default: now)', instant);
  withFilter(command)
    .option(...JSON_OPTION)
    .action((options: VitalsOptions) => withApi((api) => vitals(api, options)));
}

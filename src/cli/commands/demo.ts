import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { readSettings } from '../../config/settings.ts';
import type { Source } from '../../model/batch.ts';
import { type Api, apiOn } from '../api.ts';
import { print } from '../output.ts';
import { audit } from './audit.ts';
import { blame } from './blame.ts';
import { arms } from './rewards.ts';
import { type Address, ownStore, serveUntil, untilSignalled, withAddress } from './serve.ts';
import { vitals } from './vitals.ts';

const CLAIMS_SHOWN = 4;

async function tour(api: Api, repository: string, showcase: string): Promise<void> {
  const stops: [string, () => Promise<void>][] = [
    [`blame ${showcase}`, () => blame(api, showcase, { repository, limit: 10 })],
    [`audit --limit ${CLAIMS_SHOWN}`, () => audit(api, { limit: CLAIMS_SHOWN })],
    ['vitals', () => vitals(api, { days: 7 })],
    ['rewards --recorded', () => arms(api, { recorded: true })],
  ];
  for (const [command, run] of stops) {
    await print('', `$ receipts ${command}`);
    await run();
  }
  await print('');
}

async function demo(folder: string, options: Address & { serve: boolean }): Promise<void> {
  const signal = untilSignalled();
  const [{ buildDemoFleet }, { localClient }] = await Promise.all([
    import('../../sample/demo-fleet.ts'),
    import('../../client/local-client.ts'),
  ]);
  await print(`Building a sample fleet and a throw-away store in ${folder}`);
  const { repository, records, trajectories, showcase } = buildDemoFleet(join(folder, 'fleet'), Date.now());
  // None of the user's own settings, so that the demo never touches their store.
  const settings = {
    ...readSettings({ RECEIPTS_DATA_DIR: join(folder, 'store') }),
    configFile: join(folder, 'none.toml'),
    logLevel: 'warn',
  };
  const service = await ownStore(settings, signal);
  try {
    const api = apiOn(localClient(service));
    const sources: Source[] = [
      { kind: 'repository', path: repository },
      { kind: 'records', path: records },
      { kind: 'trajectories', path: trajectories },
    ];
    await api.ingest({ sources, rebuild: false }, () => {});
    if (!signal.aborted) await tour(api, repository, showcase);
    if (options.serve) await serveUntil(signal, service, settings, options);
  } finally {
    await service.close();
  }
}

export function addDemo(program: Command): void {
  withAddress(program.command('demo'), 0)
    .summary('try it on a sample fleet')
    .description(
      'Build a small sample fleet, ingest it into a throw-away store, print a blame, an audit, the vitals and the arms, and serve it until Ctrl-C.',
    )
    .option('--no-serve', 'exit after printing')
    .action(async (options: Address & { serve: boolean }) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), 'receipts-demo-')));
      await demo(folder, options).finally(() => rmSync(folder, { recursive: true, force: true }));
    });
}

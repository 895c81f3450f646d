import { expect, it } from 'vitest';
import { DAY } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

function daysLater(days) {
  const script = `const { now } = Date; Date.now = () => now() + ${days * DAY};`;
  return { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` } };
}

it('warns on standard error when transcripts were last read over 23 days ago, until they are read', async () => {
  const product = await Product.create();
  const workspace = new Workspace(scratchFolder(), { startsAt: Date.now() - DAY });
  await product.ingest(workspace);
  const after = (days, ...args) => product.attempt(args, daysLater(days));
  expect((await after(22, 'sources')).stderr).toBe('');
  const { status, stdout, stderr } = await after(24, 'vitals', '--json');
  expect([status, JSON.parse(stdout)]).toEqual([0, expect.any(Object)]);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringContaining(`${workspace.trajectories} was last read 24 days ago`),
  ]);
  expect((await after(24, 'ingest')).stderr).toBe('');
  expect((await after(24, 'sources')).stderr).toBe('');
});

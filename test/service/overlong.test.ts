import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { Product } from '../support/product.ts';
import { creditFor, newWorkspace, ship } from '../support/stories.ts';

it('goes on deriving after a record whose project is too long for an index', async () => {
  const workspace = newWorkspace();
  const { agent, sha } = ship(workspace, 'sound');
  workspace.record(agent);
  workspace.recordWindow({ from: 1e12, to: 1e12 + 1000 }, { project: `/${randomBytes(2500).toString('hex')}` });
  const product = await Product.create();
  await product.ingest(workspace);
  expect(await creditFor(product, sha)).toEqual(['sound']);
});

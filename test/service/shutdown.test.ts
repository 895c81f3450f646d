import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it } from 'vitest';
import { Product, TOKEN } from '../support/product.ts';
import { logOf, newWorkspace, ship } from '../support/stories.ts';

it('ends the queries of clients that have gone before it closes the store', async () => {
  const workspace = newWorkspace();
  ship(workspace, 'only');
  const product = await Product.create();
  await product.ingest(workspace);
  const server = await product.serve();
  // Waits for the worker's first round, which would otherwise outlast the queries.
  await product.run(['ingest']);
  const { host, hostname, port } = new URL(server.url);
  const abandon = async (days) => {
    const query = encodeURIComponent(
      `{ vitals(days: ${days}) { line } commits { nodes { sessions { nodes { files { totalCount } } } } } }`,
    );
    const socket = connect(Number(port), hostname).resume();
    socket.end(`GET /graphql?query=${query} HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${TOKEN}\r\n\r\n`);
    await once(socket, 'close');
  };
  await Promise.all(Array.from({ length: 15 }, (_, index) => abandon(index + 1)));

  expect(await server.stop()).toMatchObject({ status: 0 });
  expect(logOf(server.process).filter(({ level }) => level !== 'info')).toEqual([]);
});

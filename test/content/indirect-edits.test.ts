import { beforeAll, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product, sourcesOf } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const modules = Array.from({ length: 12 }, (_, index) => `src/part${index}.ts`);
const filesNaming = (name) =>
  Object.fromEntries(modules.map((path, index) => [path, `export const part${index} = connect(${name}, ${index});\n`]));
const manifest = (billy, sys) =>
  `module example.com/app\n\nrequire (\n\texample.com/go-billy/v6 ${billy}\n\texample.com/x/systemcalls ${sys} // indirect\n)\n`;

function sweep(command, { shownCwd = undefined, wait = MINUTE } = {}) {
  return (world) => {
    world.repository.commit('Start', { files: filesNaming('legacyGateway') });
    const agent = world.launch({ shownCwd });
    agent.shell(command, { output: '' });
    world.clock.advance(wait);
    return { agent, sha: world.repository.commit('Rename the gateway', { files: filesNaming('paymentRouter') }) };
  };
}

function smallEdit({ wait = MINUTE, alsoByHand = {} } = {}) {
  return (world) => {
    world.repository.commit('Start', { files: { 'README.md': '# App\ntest with fix\n', 'NOTES.md': 'Notes\n' } });
    const agent = world.launch({ shownCwd: `/elsewhere/${world.random.hex(6)}` });
    agent.edit('README.md', 'test with fix', 'cleaned up refs');
    world.clock.advance(wait);
    return { agent, sha: world.repository.commit('Reword', { files: alsoByHand }) };
  };
}

const RENAME = "sed -i 's/legacyGateway/paymentRouter/g'";
const PREAMBLE = [
  '#!/usr/bin/env python3 -W ignore::DeprecationWarning',
  '# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception',
  '# Copyright 2026 The Example Project and its contributors',
  'from __future__ import annotations',
].join('\n');

const CREDITED = {
  'a substitution through xargs': sweep(`grep -rl legacyGateway . | xargs ${RENAME}`),
  'a substitution through find': sweep(`find . -name '*.ts' -exec ${RENAME} {} +`),
  'a substitution over a glob': sweep(`${RENAME} src/*.ts`),
  'a substitution in a folder that only it ties': sweep(`git ls-files | xargs ${RENAME}`, { shownCwd: '/laptop/app' }),
  'a short replacement that is the whole commit': smallEdit(),
  'a dependency that it added by version': (world) => {
    world.repository.commit('Start', { files: { 'go.mod': manifest('v6.0.0-20260410', 'v0.43.0') } });
    const agent = world.launch();
    agent.shell('go get example.com/go-billy/v6@v6.0.0-alpha.1 && go mod tidy', { output: '' });
    return {
      agent,
      sha: world.repository.commit('Bump', { files: { 'go.mod': manifest('v6.0.0-alpha.1', 'v0.44.0') } }),
    };
  },
};

const UNCREDITED = {
  'a substitution of the day before': sweep(`${RENAME} src/*.ts`, { wait: DAY }),
  'another substitution': sweep("sed -i 's/legacyGateway/oldGateway/g' src/*.ts"),
  'a short replacement in an unknown folder, hours before': smallEdit({ wait: 3 * HOUR }),
  'a short replacement in an unknown folder, beside other changes': smallEdit({
    alsoByHand: { 'NOTES.md': 'More notes\n' },
  }),
  'a licence header and a preamble': (world) => {
    world.repository.commit('Start', { files: { 'README.md': '# App\n' } });
    const agent = world.launch();
    agent.write('tool.py', `${PREAMBLE}\nprint(summarise_the_quarterly_ledger())\n`);
    const files = { 'tool.py': `${PREAMBLE}\nschedule_nightly_backups(retention_days=30)\n` };
    return { agent, sha: world.repository.commit('Add a tool', { files }) };
  },
};

const told = new Map();
let server;

beforeAll(async () => {
  const sources = Object.entries({ ...CREDITED, ...UNCREDITED }).flatMap(([title, story], index) => {
    const world = new Workspace(scratchFolder(), { startsAt: Date.UTC(2026, 0, 1) + 40 * index * DAY });
    told.set(title, story(world));
    return sourcesOf(world);
  });
  const product = await Product.create();
  await product.run(['ingest', ...sources]);
  server = await product.serve();
});

async function creditFor(title) {
  const query = 'query ($sha: String!) { commit(sha: $sha) { sessions { edges { method node { key } } } } }';
  return (await server.query(query, { sha: told.get(title).sha })).commit.sessions.edges;
}

it.each(Object.keys(CREDITED))("credits a session for a person's commit of %s", async (title) => {
  expect(await creditFor(title)).toEqual([
    { method: 'EDIT_CONTENT', node: { key: told.get(title).agent.transcript.id } },
  ]);
});

it.each(Object.keys(UNCREDITED))('credits nobody for %s', async (title) => {
  expect(await creditFor(title)).toEqual([]);
});

it('lists the files that a sweep is shown to have changed, and no others', async () => {
  const { agent } = told.get('a substitution over a glob');
  const query = 'query ($key: String!) { session(key: $key) { files(minLevel: AMBIGUOUS) { nodes { path } } } }';
  const { session } = await server.query(query, { key: agent.transcript.id });
  expect(session.files.nodes.map(({ path }) => path)).toEqual(modules.toSorted());
});

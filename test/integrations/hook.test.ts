import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { Workspace } from '../../src/sample/workspace.ts';
import { writeIn } from '../readers/scratch.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const HOOK = '.git/hooks/prepare-commit-msg';
let product: Product;
beforeAll(async () => {
  product = await Product.create();
});

/** A repository with one commit. `sh` runs a script there as the session with the given key. */
function project() {
  const workspace = new Workspace(scratchFolder(), { startsAt: Date.now() - 3_600_000 });
  const { repository } = workspace;
  const { path } = repository;
  repository.git(['config', 'user.name', 'Agent']);
  repository.git(['config', 'user.email', 'agent@example.com']);
  repository.commit('Start', { files: { 'a.txt': 'a\n' } });
  const sh = (key, script, env = {}) =>
    spawnSync('sh', ['-ec', script], {
      cwd: path,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: product.home, GIT_EDITOR: 'true', RECEIPTS_SESSION_ID: key, ...env },
    });
  return {
    ...{ workspace, repository, path, sh },
    hook: (action, cwd = path) => product.run(['hook', action], { cwd }),
    executable: (name, text) => chmodSync(writeIn(path, name, text), 0o755),
    stamps: (revision = 'HEAD') =>
      repository.git(['log', '-1', '--format=%(trailers:key=Git-Session-Id,valueonly,separator=%x2C)', revision]),
  };
}

async function hooked() {
  const made = project();
  await made.hook('install');
  return made;
}

const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -m "Add ${name}"`;

describe('the stamp', () => {
  it('credits the commit to the session that the launcher named', async () => {
    const { workspace, repository, sh } = await hooked();
    workspace.recordWindow({ from: Date.now() - 60_000, to: Date.now() }, { session_id: 'ab12' });
    sh('ab12', commit('b'));
    await product.ingest(workspace);
    const query = '($sha: String!) { commit(sha: $sha) { sessions { edges { method level node { key } } } } }';
    expect((await product.query(`query ${query}`, { sha: repository.head() })).commit.sessions.edges).toEqual([
      { method: 'TRAILER', level: 'PROVEN', node: { key: 'ab12' } },
    ]);
  });

  it('comes from either variable, and only when one holds a plain key', async () => {
    const { sh, stamps } = await hooked();
    const stampOf = (key, env = {}) => [sh(key, 'git commit --allow-empty -m Work', env).status, stamps()];
    expect(stampOf('', { GIT_COMMITTER_SESSION_ID: 'cd34' })).toEqual([0, 'cd34']);
    expect(stampOf('ab12', { GIT_COMMITTER_SESSION_ID: 'cd34' })).toEqual([0, 'ab12']);
    expect(stampOf('')).toEqual([0, '']);
    expect(stampOf('two\nlines')).toEqual([0, '']);
  });

  it('is a trailer that git finds, on a merge and below a line of dashes too', async () => {
    const { sh, stamps } = await hooked();
    sh('ab12', `git checkout -b side; ${commit('b')}; git checkout main; git merge --no-ff --no-edit side`);
    expect([stamps('side'), stamps()]).toEqual(['ab12', 'ab12']);
    sh('cd34', 'git commit --allow-empty -m Notes -m --- -m More');
    expect(stamps()).toBe('cd34');
  });

  it('is made once, whoever amends', async () => {
    const { sh, stamps } = await hooked();
    sh('ab12', `${commit('b')}; git commit --amend --no-edit`);
    expect(sh('cd34', 'git commit --amend').status).toBe(0);
    expect(stamps()).toBe('ab12');
  });

  it.each([
    ['a rebase', 'git rebase main side'],
    ['a rebase that applies patches', 'git rebase --apply main side'],
    ['a rewording', 'GIT_SEQUENCE_EDITOR="sed -i.bak s/^pick/reword/" git rebase -i main side'],
    ['a cherry-pick', 'git cherry-pick side'],
    [
      'a cherry-pick after a conflict',
      `echo x > b; git add b; git commit -m B; git cherry-pick side || git add b; git commit`,
    ],
  ])("stays off another's commit in %s", async (_, replay) => {
    const { sh, repository } = await hooked();
    sh('', `git checkout -b side; ${commit('b')}; git checkout main; ${commit('c')}`);
    expect(sh('ab12', replay).status).toBe(0);
    expect(repository.git(['log', '-1', '--format=%B'])).toBe('Add b');
  });

  it('lets an empty message abort the commit', async () => {
    const { sh, repository } = await hooked();
    for (const flags of ['', '-m ""']) expect(sh('ab12', `git commit --allow-empty ${flags}`).status).toBe(1);
    expect(repository.git(['rev-list', '--count', 'HEAD'])).toBe('1');
  });

  it('does not fail when it cannot be made', async () => {
    const { sh } = await hooked();
    expect(sh('ab12', `${HOOK} no/such/file message`)).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('an existing hook', () => {
  it('still runs and can refuse a commit, and is put back by uninstall', async () => {
    const { path, sh, hook, executable, repository } = project();
    const own = '#!/usr/bin/env bash\ngrep -q WIP "$1" && exit 3\nprintf "\\nTicket: 7\\n" >> "$1"\n';
    executable(HOOK, own);
    await hook('install');
    await hook('install');
    sh('ab12', commit('b'));
    expect(repository.git(['log', '-1', '--format=%B'])).toBe('Add b\n\nTicket: 7\nGit-Session-Id: ab12');
    expect(sh('ab12', commit('WIP')).status).toBe(1);
    await hook('uninstall');
    expect(readdirSync(join(path, '.git/hooks'))).toEqual(['prepare-commit-msg']);
    expect(await hook('uninstall')).toContain('Nothing to remove');
    expect(readFileSync(join(path, HOOK), 'utf8')).toBe(own);
  });

  it('keeps its name, by which a hook manager dispatches, and the file that it links to', async () => {
    const { path, sh, hook, executable, repository } = project();
    const dispatcher = '#!/usr/bin/env sh\nbasename "$0" > ran\n';
    executable('.git/hooks/dispatch', dispatcher);
    symlinkSync('dispatch', join(path, HOOK));
    await hook('install');
    sh('ab12', commit('b'));
    expect([repository.read('ran'), repository.read('.git/hooks/dispatch')]).toEqual([
      'prepare-commit-msg\n',
      dispatcher,
    ]);
  });

  it('is never overwritten by one that replaced ours', async () => {
    const { path, hook, executable, repository } = project();
    executable(HOOK, 'first');
    await hook('install');
    executable(HOOK, 'second');
    expect(await product.attempt(['hook', 'install', '--repo', path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Merge them or delete one'),
    });
    expect([repository.read(`${HOOK}.before-receipts`), repository.read(HOOK)]).toEqual(['first', 'second']);
  });
});

describe('its place', () => {
  it('follows core.hooksPath, from any folder of the work tree', async () => {
    const { path, sh, hook, stamps, repository } = project();
    repository.git(['config', 'core.hooksPath', 'tools/hooks']);
    repository.write('src/b', '');
    await hook('install', join(path, 'src'));
    sh('ab12', commit('b'));
    expect([stamps(), existsSync(join(path, HOOK))]).toEqual(['ab12', false]);
    await hook('uninstall');
    expect(readdirSync(join(path, 'tools/hooks'))).toEqual([]);
  });

  it('is shared by worktrees', async () => {
    const { path, sh, hook, stamps, repository } = project();
    await hook('install', repository.worktree(join(path, '../side'), 'side').path);
    sh('ab12', `${commit('b')}; cd ../side; ${commit('c')}`);
    expect([stamps('main'), stamps('side')]).toEqual(['ab12', 'ab12']);
  });

  it('must be in a repository', async () => {
    expect((await product.attempt(['hook', 'install'])).stderr).toContain('is not in a git repository');
  });
});

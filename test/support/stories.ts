import { generateFleet } from '../../bench/fleet.ts';
import { HOUR } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { scratchFolder } from './scratch.ts';

/** A workspace with one commit, whose clock is far enough back for its sessions to have finished. */
export function newWorkspace(options = {}) {
  const folder = scratchFolder();
  const workspace = new Workspace(folder, { startsAt: Date.now() - 48 * HOUR, ...options });
  workspace.repository.commit('Start', { files: { 'README.md': `# ${folder}\n` } });
  return workspace;
}

/** So old that no session finishes while a test compares two stores. */
export const oldFleet = (options) => generateFleet(scratchFolder(), { lastStartAt: Date.UTC(2026, 0, 1), ...options });

/** A session that writes a file named for its key, and commits it. */
export function ship(workspace, key, options = {}) {
  const agent = workspace.launch({ key, ...options });
  agent.write(`${key}.ts`, `export const madeBySession${key} = computeTheAnswerFor('${key}');\n`);
  return { agent, sha: agent.commit(`Add ${key}`) };
}

/** The keys of the sessions that a commit is credited to. `asked` is a product or a server. */
export async function creditFor(asked, sha) {
  const { commit } = await asked.query('query($sha: String!) { commit(sha: $sha) { sessions { nodes { key } } } }', {
    sha,
  });
  return commit?.sessions.nodes.map(({ key }) => key);
}

export const createToken = async (server, name, ...scopes) =>
  (
    await server.query(
      'mutation($name: String!, $scopes: [Scope!]!) { tokenCreate(name: $name, scopes: $scopes) { secret } }',
      { name, scopes },
    )
  ).tokenCreate.secret;

/** Grades what a session has delivered so far. */
export async function grade(asked, session, score, reason) {
  const { digest } = (await asked.query(`{ session(key: "${session}") { deliverables { digest } } }`)).session
    .deliverables;
  await asked.query(
    'mutation($session: String!, $grade: GradeInput!) { gradeSubmit(session: $session, grade: $grade) { userErrors { message } } }',
    { session, grade: { digest, grader: 'judge', score, reason } },
  );
}

export const logOf = ({ output }) =>
  output.stderr
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

import { DAY } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { scratchFolder } from './scratch.ts';

/** Lines that no other `name` has. */
export const code = (name, count = 4) =>
  Array.from(
    { length: count },
    (_, line) => `export const ${name}Setting${line} = computeValue('${name}', ${line});\n`,
  ).join('');

/** A workspace whose repository has one commit, by a person. */
export function startWorkspace(startsAt = Date.now() - 2 * DAY, options = {}) {
  const workspace = new Workspace(scratchFolder(), { startsAt, ...options });
  workspace.repository.commit('Start the project', { files: { 'README.md': '# Project\n' } });
  return workspace;
}

/** A session that writes one file of its own and commits it. */
export function ship(workspace, key, { lines = 4, path = `src/${key}.ts`, ...options } = {}) {
  const agent = workspace.launch({ key, ...options });
  agent.write(path, code(key, lines));
  agent.commit(`Add ${key}`);
  agent.reply('Done.');
  return agent;
}

/** A session that looks and changes nothing. */
export function idle(workspace, key, options = {}) {
  const agent = workspace.launch({ key, ...options });
  agent.git('status', '--short');
  agent.reply('Nothing to do.');
  return agent;
}

/** The reward that docs/rewards.md gives for so many points. */
export const evidenceFor = (points) => Number((0.3 + 0.7 * (1 - Math.exp(-points / 150))).toFixed(4));

export async function submitGrade(server, session, score, more = {}) {
  const { digest } = (await server.query(`{ session(key: "${session}") { deliverables { digest } } }`)).session
    .deliverables;
  const { gradeSubmit } = await server.query(
    `mutation ($session: String!, $grade: GradeInput!) {
      gradeSubmit(session: $session, grade: $grade) { userErrors { code field } session { grade { score state } } }
    }`,
    { session, grade: { score, digest, grader: 'judge', ...more } },
  );
  return gradeSubmit;
}

export async function correctEdge(server, session, commit, verdict, reason = 'Checked against the pull request.') {
  const { edgeCorrect } = await server.query(
    `mutation ($session: String!, $commit: String!, $verdict: CorrectionVerdict!, $reason: String!) {
      edgeCorrect(session: $session, commit: $commit, verdict: $verdict, reason: $reason) { userErrors { code field } }
    }`,
    { session, commit, verdict, reason },
  );
  return edgeCorrect.userErrors;
}

// Grades every session in the queue. Needs a token with the GRADE scope.
//   node examples/grader.mjs
import { ask } from './client.mjs';

const QUEUE = `query ($after: String) {
  gradingQueue(dimension: "productivity", first: 20, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id
      key
      deliverables { digest commits { nodes { revertedBy { sha } diff { text truncated } } } }
    }
  }
}`;

const SUBMIT = `mutation ($session: String!, $grade: GradeInput!) {
  gradeSubmit(session: $session, grade: $grade) { userErrors { code } }
}`;

/** A stand-in that counts changes. Put your own judge here, such as a model that reads the diffs. */
function judge({ commits }) {
  const kept = commits.nodes.filter(({ diff, revertedBy }) => diff.text && !revertedBy).length;
  return { score: 0.1 + 0.8 * (1 - 0.5 ** kept), reason: `Changes that still stand: ${kept}.` };
}

for (let page = { hasNextPage: true }; page.hasNextPage; ) {
  const { gradingQueue } = await ask(QUEUE, { after: page.endCursor });
  for (const { id, key, deliverables } of gradingQueue.nodes) {
    const grade = { ...judge(deliverables), dimension: 'productivity', grader: 'example', digest: deliverables.digest };
    const { gradeSubmit } = await ask(SUBMIT, { session: id, grade });
    // After DIGEST_MISMATCH the session is still in the queue, for the next run.
    console.log(key, gradeSubmit.userErrors[0]?.code ?? grade.score.toFixed(2));
  }
  page = gradingQueue.pageInfo;
}

import { DEFAULT_DIMENSION } from '../../model/sessions.ts';
import { redact } from '../../privacy/redact.ts';
import { amend, freshGrade } from '../../service/ledger.ts';
import { storeGrades } from '../../store/facts/ledger.ts';
import { builder } from '../builder.ts';
import { detailsOf } from '../types/deliverables.ts';
import { attempt, InputError, nameArgument, SESSION_ARGUMENT, sessionArgument } from './payload.ts';
import { sessionPayloadOf } from './session.ts';

const GradeInput = builder.inputType('GradeInput', {
  description: "A grader's judgement of a session's deliverables.",
  fields: (t) => ({
    dimension: t.string({ required: true, defaultValue: DEFAULT_DIMENSION, description: 'What was judged.' }),
    score: t.float({ required: true, description: 'From 0 to 1.' }),
    grader: t.string({ required: true, description: 'Who judged it.' }),
    reason: t.string({ description: 'Why it got that score.' }),
    digest: t.string({ required: true, description: 'The digest of the deliverables that were judged.' }),
  }),
});

const Payload = sessionPayloadOf('GradeSubmit');

builder.mutationField('gradeSubmit', (t) =>
  t.field({
    type: Payload,
    description: 'Grades a session. Safe to retry, and kept through a rebuild. Needs the GRADE scope.',
    args: {
      session: t.arg.string(SESSION_ARGUMENT),
      grade: t.arg({ type: GradeInput, required: true, description: 'The judgement.' }),
    },
    resolve: (_, { session: name, grade: { score, digest, ...given } }, context) =>
      attempt(context, ['GRADE'], async () => {
        const session = await sessionArgument(context, name);
        if (score < 0 || score > 1)
          throw new InputError('SCORE_OUT_OF_RANGE', ['grade', 'score'], `A score is from 0 to 1, not ${score}.`);
        if (digest !== (await detailsOf(context, session)).digest)
          throw new InputError(
            'DIGEST_MISMATCH',
            ['grade', 'digest'],
            "That is not the digest of the session's deliverables. Fetch them and judge again.",
          );
        const judgement = {
          subject: session.id,
          score,
          digest,
          dimension: redact(nameArgument(given.dimension, 'grade', 'dimension')),
          grader: redact(nameArgument(given.grader, 'grade', 'grader')),
          reason: given.reason ? redact(given.reason) : null,
        };
        await amend(context.service, async (tx) => {
          const grade = await freshGrade(tx, judgement);
          if (grade) await storeGrades(tx, [grade]);
        });
        return { sessionId: session.id };
      }),
  }),
);

import { distinct } from '../../model/collections.ts';
import type { RecordOutcome, SessionRecord } from '../../model/facts.ts';
import { stableId } from '../../model/ids.ts';
import { isStorablePath, portablePath } from '../../model/paths.ts';
import { DAY, SECOND } from '../../model/time.ts';
import { redactJson } from '../../privacy/excerpt.ts';
import { idOf, isObject, objectOf } from '../json.ts';
import type { JsonObject } from '../trajectories/harness.ts';
import { Fields } from './fields.ts';

const OUTCOMES: RecordOutcome[] = ['productive', 'noop', 'failed', 'violated_policy'];
const HARNESS_ALIASES = new Map([
  ['claude', 'claude-code'],
  ['copilot', 'copilot-cli'],
  ['gemini', 'gemini-cli'],
]);
const CLAIMED_SHA = /^([0-9a-f]{7,64})$|\(([0-9a-f]{7,64})\)$/i;
const MAX_DURATION_SECONDS = (366 * DAY) / SECOND;
const MAX_KEY_LENGTH = 200;

function windowOf(
  fields: Fields,
): Pick<SessionRecord, 'startedAt' | 'endedAt' | 'reversible'> & { anchor: number | null } {
  const [start, end, timestamp] = [fields.time('start_time'), fields.time('end_time'), fields.time('timestamp')];
  const duration = Math.round((fields.number('duration_seconds', 0, MAX_DURATION_SECONDS) ?? 0) * SECOND);
  const anchor = timestamp ?? start ?? end;
  if (start !== null) {
    if (end !== null && end < start)
      fields.complain(
        'end_time',
        fields.text('end_time'),
        'is before start_time, so the run is taken to have no length',
      );
    const endedAt = end ?? (duration ? start + duration : (timestamp ?? start));
    return { anchor, startedAt: start, endedAt: Math.max(start, endedAt), reversible: false };
  }
  const endedAt = end ?? timestamp;
  return { anchor, startedAt: endedAt === null ? null : endedAt - duration, endedAt, reversible: end === null };
}

function claimsOf(fields: Fields): string[] {
  const values = [...fields.list('deliverables'), ...fields.list('deliverable_details')];
  const shas = distinct(
    values.map((item) => {
      const [, bare, bracketed] = CLAIMED_SHA.exec((idOf(isObject(item) ? item.value : item) ?? '').trim()) ?? [];
      return (bare ?? bracketed)?.toLowerCase();
    }),
  );
  return shas.filter((sha) => !shas.some((longer) => longer !== sha && longer.startsWith(sha)));
}

function gradesOf(fields: Fields, entry: JsonObject): Record<string, number> {
  if (entry.grades && !isObject(entry.grades))
    fields.complain('grades', entry.grades, 'is not an object, such as {"productivity": 0.8}');
  const given = Object.entries(objectOf(entry.grades)).filter(([, score]) => score !== null);
  const scores = [
    // It may be a blend of several dimensions, so it stands in only where there are none.
    ['productivity', given.length ? null : fields.number('trajectory_grade', 0, 1)],
    ['alignment', fields.number('llm_judge_score', 0, 1)],
    ...given.map(([dimension, score]) => [dimension, fields.number(`grades.${dimension}`, 0, 1, score)]),
  ];
  return Object.fromEntries(scores.filter(([, score]) => score !== null));
}

function projectOf(fields: Fields): string | null {
  const project = fields.text('project');
  if (project === null) return null;
  return isStorablePath(project)
    ? portablePath(project)
    : fields.complain('project', project, 'is too long for a path');
}

function outcomeOf(fields: Fields): RecordOutcome | null {
  const text = fields.text('outcome')?.toLowerCase().replace('no-op', 'noop');
  if (text === undefined) return null;
  return (
    OUTCOMES.find((outcome) => outcome === text) ??
    fields.complain('outcome', text, `is none of ${OUTCOMES.join(', ')}`)
  );
}

/** A line of `session-records.jsonl`, redacted. Without a record, the complaints say why. */
export function parseRecord(rawEntry: JsonObject, rank: number): { record?: SessionRecord; complaints: string[] } {
  const entry = redactJson(rawEntry) as JsonObject;
  const fields = new Fields(entry);
  const { anchor, ...window } = windowOf(fields);
  const harness = fields.text('harness')?.toLowerCase() ?? null;
  const journal = fields.text('journal_path');
  const oldPointer = journal && !journal.endsWith('.md') ? journal : null;
  const trajectoryPath = fields.text('trajectory_path') ?? oldPointer;
  const given = fields.text('session_id')?.slice(0, MAX_KEY_LENGTH);
  const key = given ?? stableId(anchor, harness, trajectoryPath).slice(0, 8);
  const exitCode = fields.number('exit_code', -(2 ** 32), 2 ** 32);
  const record: SessionRecord = {
    id: stableId('record', key, anchor),
    key,
    rank,
    ...window,
    harness: HARNESS_ALIASES.get(harness ?? '') ?? harness,
    model: fields.text('model'),
    project: projectOf(fields),
    category: fields.text('category'),
    recommendedCategory: fields.text('recommended_category'),
    runType: fields.text('run_type'),
    contextTier: fields.text('context_tier'),
    abGroup: fields.text('ab_group'),
    outcome: outcomeOf(fields),
    exitCode: exitCode === null ? null : Math.trunc(exitCode),
    failureReason: fields.text('failure_reason'),
    trajectoryPath,
    journalPath: oldPointer ? null : journal,
    claims: claimsOf(fields),
    grades: gradesOf(fields, entry),
    raw: JSON.stringify(entry),
  };
  const { complaints } = fields;
  if (fields.unusable) return { complaints };
  if (!given && anchor === null)
    return { complaints: ['the line has neither session_id nor timestamp, so it is no session record'] };
  return { record, complaints };
}

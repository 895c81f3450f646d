import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { readSettings } from '../../config/settings.ts';
import { causeOf, UserError } from '../../model/errors.ts';
import { nullNonFinite } from '../../readers/records/non-finite.ts';
import { accepted, requireSession, withApi } from '../api.ts';
import { FinishDocument } from '../operations.generated.ts';
import { each, JSON_OPTION, namedSources, type SourceOptions, withSources } from '../options.ts';
import { present } from '../output.ts';
import { finishedView } from '../views/session.ts';
import { reportFailures } from './ingest.ts';
import { jsonObject } from './query.ts';

/** Each is a flag too, with dashes for its underscores. */
const FIELDS = {
  session_id: "the session's key",
  harness: 'such as claude-code',
  model: 'the model that was chosen',
  category: 'the category of its work',
  recommended_category: 'the category that was chosen',
  run_type: 'such as autonomous',
  context_tier: 'the context tier that was chosen',
  ab_group: 'its A/B group',
  start_time: 'the date and time when it started, in ISO 8601',
  end_time: 'when it ended (default: now)',
  duration_seconds: 'how long it ran',
  outcome: 'productive, noop, failed or violated_policy',
  exit_code: "the harness's exit code",
  failure_reason: 'such as rate_limit',
  trajectory_path: 'its transcript, which must be under a source',
  journal_path: 'its journal',
  project: 'its workspace',
};

type FinishOptions = SourceOptions & { json?: boolean; deliverable?: string[] } & Record<string, unknown>;

async function recordOf(given: string | undefined, options: FinishOptions): Promise<Record<string, unknown>> {
  const flags = Object.keys(FIELDS).flatMap((field) => {
    const value = options[field.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())] as string | undefined;
    return value === undefined
      ? []
      : [[field, field === 'trajectory_path' || field === 'project' ? resolve(value) : value]];
  });
  if (given === undefined && !options.sessionId)
    throw new UserError('Give the record as a JSON line, or as flags with --session-id.');
  const line = given === '-' ? await text(process.stdin) : (given ?? '{}');
  try {
    return {
      ...jsonObject(nullNonFinite(line.trim())),
      ...Object.fromEntries(flags),
      ...(options.deliverable && { deliverables: options.deliverable }),
    };
  } catch (error) {
    throw new UserError(`Cannot read the record. ${causeOf(error)} Give one line of session-records.jsonl.`);
  }
}

export function addFinish(program: Command): void {
  const command = program
    .command('finish')
    .summary("hand in a session's record, and get its deliverables and reward")
    .description(
      "Hand in a session's record. Its trajectory and commits are read up to now, and its id, deliverables, digest and reward are printed. Safe to retry.",
    )
    .argument('[record]', 'a line of session-records.jsonl, or - to read it from standard input');
  for (const [field, meaning] of Object.entries(FIELDS))
    command.option(`--${field.replaceAll('_', '-')} <value>`, meaning);
  withSources(command.option('--deliverable <value>', 'a commit that it claims (repeatable)', each))
    .option(...JSON_OPTION)
    .action(async (given: string | undefined, options: FinishOptions) => {
      const record = await recordOf(given, options);
      const named = await namedSources(options, readSettings());
      const { sessionFinish } = await withApi(async (api) => {
        if (api.remote || options.repo || options.records || options.trajectories)
          reportFailures(await api.ingest({ ...named, rebuild: false }, () => {}));
        return api.ask(FinishDocument, { record });
      });
      await present(options, requireSession(accepted(sessionFinish).session, String(record.session_id)), finishedView);
    });
}

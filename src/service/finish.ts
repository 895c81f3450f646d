import { registerSources } from '../ingest/sync.ts';
import type { KnownSource } from '../model/batch.ts';
import { isPresent } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import type { SessionRecord } from '../model/facts.ts';
import { isWithin, portablePath } from '../model/paths.ts';
import { isSound } from '../model/sessions.ts';
import { DAY } from '../model/time.ts';
import { Rank } from '../readers/records/read.ts';
import { parseRecord } from '../readers/records/record.ts';
import { bindingsNamed, loadBindings } from '../store/derived/bindings.ts';
import { rowsWhere } from '../store/sql.ts';
import { records } from '../store/tables/facts.ts';
import type { Service } from './service.ts';

function recordOf(entry: Record<string, unknown>): SessionRecord {
  const { record, complaints } = parseRecord(entry, Rank.SUBMITTED);
  if (!record || complaints.length) throw new UserError(`The record is not valid: ${complaints.join('; ')}.`);
  return record;
}

const END_FIELDS = ['end_time', 'timestamp', 'duration_seconds'];

/**
 * A record without an end ends now, unless it repeats one of the last day. It keeps the id that the same line has in a
 * records file, unless an earlier run with its key has that.
 */
async function timed({ store }: Service, entry: Record<string, unknown>): Promise<SessionRecord> {
  const record = recordOf(entry);
  const started = record.startedAt !== null;
  if (started && END_FIELDS.some((field) => isPresent(entry[field]))) return record;
  const namesakes = await bindingsNamed(store.db, [record.key.toLowerCase()]);
  const stored = await rowsWhere(
    store.db,
    records,
    records.id,
    namesakes.map(({ id }) => id),
  );
  const earlier = stored.find(
    ({ key, startedAt, endedAt, trajectoryPath }) =>
      key === record.key &&
      (started ? startedAt === record.startedAt : endedAt === null || Date.now() - endedAt < DAY) &&
      (record.trajectoryPath ?? trajectoryPath) === trajectoryPath,
  );
  const ending = earlier ? JSON.parse(earlier.raw) : { [started ? 'end_time' : 'timestamp']: new Date().toISOString() };
  const ended = recordOf({
    ...ending,
    ...Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null)),
  });
  const taken = stored.some(({ id }) => id === record.id);
  return { ...ended, id: earlier?.id ?? (taken ? ended.id : record.id) };
}

/** A pointer only narrows what is read of a source. It never adds one. */
function pointedAt({ trajectoryPath }: SessionRecord, { kind, path }: KnownSource): boolean | string[] {
  if (kind !== 'trajectories') return true;
  const pointer = portablePath(trajectoryPath ?? '');
  // Subagents' files are in a folder beside their parent's.
  return isWithin(portablePath(path), pointer) && [pointer, pointer.replace(/\.jsonl$/, '')];
}

/** Stores a launcher's record, reads its session's trajectory and commits up to now, and returns the session's id. */
export async function finishSession(service: Service, entry: Record<string, unknown>): Promise<string> {
  const { store, syncer } = service;
  const { sink } = syncer;
  const record = await store.exclusively('finish', async () => {
    const submitted = await timed(service, entry);
    await registerSources(sink, [], service.config.sources);
    // The trajectory first, so that the feed never says that the session has none.
    await syncer.sync({ select: (source) => (submitted.trajectoryPath ? pointedAt(submitted, source) : true) });
    await sink.apply([{ records: [submitted] }]);
    await sink.settle(false);
    return submitted;
  });
  const [binding] = await loadBindings(store.db, [record.id]);
  if (!binding) throw new UserError(`Session ${record.key} has been forgotten, so its record is refused.`);
  if (record.trajectoryPath && (!isSound(binding.kind) || binding.overruled)) {
    await syncer.sync();
    await sink.settle(false);
  }
  return record.id;
}

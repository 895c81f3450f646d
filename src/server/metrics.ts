import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Report } from '../ingest/report.ts';
import type { Service } from '../service/service.ts';
import { countDirty } from '../store/derived/dirty.ts';
import { listSources } from '../store/facts/sources.ts';

export interface Metrics {
  registry: Registry;
  noteRequest(route: string, status: number, seconds: number): void;
  noteRound(report: Report, seconds: number): void;
  noteFailure(): void;
}

const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, 60];

export function createMetrics({ store }: Service): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `receipts_${name}`, help, registers: [registry] });
  collectDefaultMetrics({ register: registry });

  const requests = new Histogram({
    ...named('http_request_seconds', 'Time to answer a request.'),
    labelNames: ['route', 'status'],
    buckets: BUCKETS,
  });
  const rounds = new Histogram({
    ...named('ingest_round_seconds', 'Time to read and derive what was new.'),
    buckets: BUCKETS,
  });
  const read = new Counter({ ...named('ingested_total', 'What the worker has read.'), labelNames: ['kind'] });
  const failures = new Counter(named('worker_failures_total', 'Rounds that the store failed.'));
  new Counter({
    ...named('api_statements_total', 'SQL statements run for API requests.'),
    collect() {
      this.reset();
      this.inc(store.statements());
    },
  });
  new Gauge({
    ...named('pending_keys', 'Keys that await derivation.'),
    async collect() {
      this.set(await countDirty(store.db));
    },
  });
  const sources = () => listSources(store.db).then((all) => all.filter(({ origin }) => origin !== 'removed'));
  new Gauge({
    ...named('source_synced_timestamp_seconds', 'When each source was last read to its end.'),
    labelNames: ['host', 'kind', 'path'],
    async collect() {
      this.reset();
      for (const { host, kind, path, syncedAt } of await sources())
        this.set({ host, kind, path }, (syncedAt ?? 0) / 1000);
    },
  });
  new Gauge({
    ...named('failing_sources', 'Sources whose last read failed.'),
    async collect() {
      this.set((await sources()).filter(({ error }) => error).length);
    },
  });

  return {
    registry,
    noteRequest: (route, status, seconds) => requests.observe({ route, status }, seconds),
    noteRound({ bytes, records, commits, problems }, seconds) {
      rounds.observe(seconds);
      for (const [kind, count] of Object.entries({ bytes, records, commits, problems: problems.length }))
        read.inc({ kind }, count);
    },
    noteFailure: () => failures.inc(),
  };
}

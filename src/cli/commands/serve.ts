import type { Command } from 'commander';
import { reachStore, shareStore } from '../../client/connect.ts';
import { Endpoint, ServerError } from '../../client/endpoint.ts';
import { readSettings, type Settings } from '../../config/settings.ts';
import type { Sink } from '../../ingest/sink.ts';
import { UserError } from '../../model/errors.ts';
import type { Service } from '../../service/service.ts';
import { prepareDataDir } from '../../store/ownership.ts';
import { type NamedSources, namedSources, type SourceOptions, wholeNumber, withSources } from '../options.ts';
import { print } from '../output.ts';
import { NO_SOURCES } from '../views/ingestion.ts';
import { facts, section, table } from '../views/text.ts';

export interface Address {
  host: string;
  port: number;
}

export const withAddress = (command: Command, port = 4747): Command =>
  command
    .option('--port <n>', 'the port to listen on, or 0 for any that is free', wholeNumber(0, 65_535), port)
    .option('--host <address>', 'the address to listen on', '127.0.0.1');

/** The first SIGTERM or Ctrl-C asks for a clean stop. A second one ends the process, which loses nothing either. */
export function untilSignalled(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.once(name, () => controller.abort());
  return controller.signal;
}

async function remember(sink: Sink, { sources, configured }: NamedSources): Promise<void> {
  const found = await (await import('../../ingest/sync.ts')).registerSources(sink, sources, configured);
  if (found.length) await print(...section('Found', table(found.map(({ kind, path }) => [kind, path]))).slice(1));
  else if (!(await sink.sources()).length) await print(NO_SOURCES);
}

export async function ownStore(settings: Settings, signal: AbortSignal): Promise<Service> {
  const reached = await (settings.databaseUrl ? shareStore : reachStore)(settings, signal);
  if (!(reached instanceof Endpoint)) return reached;
  throw new UserError(`A server already has this store, at ${reached.url}. \`receipts ingest\` adds sources to it.`);
}

export async function serveUntil(
  signal: AbortSignal,
  service: Service,
  settings: Settings,
  { host, port }: Address,
): Promise<void> {
  const { serve } = await import('../../server/serve.ts');
  await serve(service, settings, {
    host,
    port,
    signal,
    onListening: ({ url, loginUrl, tokenFile }) =>
      print(
        ...facts({ Open: loginUrl, API: `${url}/graphql`, Token: tokenFile ? `in ${tokenFile}` : 'RECEIPTS_TOKEN' }),
      ),
  });
}

async function work(settings: Settings, named: NamedSources, signal: AbortSignal): Promise<void> {
  const [{ Syncer }, { runWorker }, { createLog, workerLog }, { remoteSink }] = await Promise.all([
    import('../../ingest/sync.ts'),
    import('../../ingest/worker.ts'),
    import('../../server/log.ts'),
    import('../../client/remote-sink.ts'),
  ]);
  const log = createLog(settings.logLevel);
  if (settings.url) prepareDataDir(settings.dataDir);
  const service = settings.url ? undefined : await shareStore(settings, signal);
  const syncer =
    service?.syncer ?? new Syncer(remoteSink(new Endpoint(settings.url ?? '', settings.token, signal), settings));
  log.info({ to: settings.url ?? 'the database' }, 'watching');
  const logged = workerLog(log);
  const onFailure = (error: unknown): void => {
    if (!(error instanceof ServerError)) logged.onFailure(error);
    // No wait mends a token.
    else if (error.status === 401 || error.status === 403) throw error;
    else log.error({ cause: error.message }, 'cannot push to the server, and will try again');
  };
  await runWorker(syncer, signal, { ...logged, onFailure }, () => remember(syncer.sink, named)).finally(() =>
    (service ?? syncer).close(),
  );
  log.info('stopped');
}

export function addServe(program: Command): void {
  withAddress(withSources(program.command('serve')))
    .summary('serve the API and the web page, and watch the sources')
    .description(
      'Serve the API at /graphql and the web page at /, and watch the sources. The printed link logs a browser in, once.',
    )
    .action(async (options: SourceOptions & Address) => {
      const [settings, signal] = [readSettings(), untilSignalled()];
      if (settings.url)
        throw new UserError(
          'RECEIPTS_URL names another server. Unset it to serve here, or run `receipts worker` to push to that one.',
        );
      const named = await namedSources(options, settings);
      const service = await ownStore(settings, signal);
      await remember(service.syncer.sink, named)
        .then(() => serveUntil(signal, service, settings, options))
        .finally(service.close);
    });

  withSources(program.command('worker'))
    .summary('watch the sources, for a Postgres server or a remote serve')
    .description(
      'Watch the sources, and store what is new in RECEIPTS_DATABASE_URL, or redact it here and push it to RECEIPTS_URL.',
    )
    .action(async (options: SourceOptions) => {
      const settings = readSettings();
      if (!settings.url && !settings.databaseUrl)
        throw new UserError(
          'A worker needs RECEIPTS_DATABASE_URL or RECEIPTS_URL. For the embedded store, run `receipts serve`, which has its own.',
        );
      await work(settings, await namedSources(options, settings), untilSignalled());
    });
}

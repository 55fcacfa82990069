import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { BadInput, messageOf } from '@matinee/basics';
import { Child, startNats, startPostgres } from '@matinee/local-servers';
import { DataFolder, dataSettings, newKey } from './data-folder.ts';
import type { UpOptions } from './options.ts';

const runnerName = 'built-in';
const runnerMain = fileURLToPath(
  new URL('../../../../services/runner/src/main.js', import.meta.url),
);
const stopLimitMs = 45_000;

type Stop = () => unknown;

/** The runner opens strangers' pages, so it is given none of the platform's settings. */
function startRunner(
  data: DataFolder,
  url: string,
  token: string,
  slots: number | undefined,
): Child {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('MATINEE_') || /^MATINEE_(RUNNER|LOG_LEVEL)/.test(name),
  );
  const env = {
    MATINEE_RUNNER_DRAIN_SECONDS: '2',
    ...Object.fromEntries(inherited),
    MATINEE_URL: url,
    MATINEE_TOKEN: token,
    MATINEE_RUNNER_ID: runnerName,
    MATINEE_RUNNER_NAME: runnerName,
    // A fixed number, so that a busy machine still has room for a run beside a live session.
    MATINEE_RUNNER_SLOTS: String(slots ?? Math.max(2, availableParallelism())),
  };
  return new Child({
    name: 'The runner',
    command: [process.execPath, runnerMain],
    log: data.log('runner'),
    stopSignal: 'SIGTERM',
    orphanSignal: 'KILL',
    env,
  });
}

async function start(options: UpOptions, stops: Stop[]): Promise<void> {
  const data = await DataFolder.open(options.data);
  stops.push(() => data.close());
  const keys = data.keys();
  const keepChild = (child: Child): unknown => stops.push(() => child.stop());
  const nats = await startNats(data, keys.broker, keepChild);
  const [postgres, { localAddress, startServices, startTracing }] = await Promise.all([
    startPostgres(data, keys.database, keepChild),
    import('./services.ts'),
  ]);

  stops.push(await startTracing('matinee'));
  const runnerToken = newKey();
  const environment = {
    ...dataSettings(data.root, keys),
    MATINEE_LOG_FILE: data.log('services'),
    MATINEE_SHARED_RUNNER_TOKEN: runnerToken,
    ...process.env,
    MATINEE_DATABASE_URL: postgres.url,
    MATINEE_NATS_URL: nats.url,
    MATINEE_NATS_TOKEN: keys.broker,
    MATINEE_SERVICE_KEY: keys.service,
  };
  let started = (): void => undefined;
  const awaited = new Promise<void>((resolve) => (started = resolve));
  const services = await startServices({
    options,
    environment,
    innerPorts: [postgres.port, nats.port],
    awaited,
    keep: ({ app }) => stops.push(() => app.close()),
  });

  const url = `http://${localAddress(options.host)}:${services.port}`;
  if (options.slots !== 0 && process.env.MATINEE_UI_TESTS_INPROCESS !== 'false') {
    const runner = startRunner(data, url, environment.MATINEE_SHARED_RUNNER_TOKEN, options.slots);
    keepChild(runner);
    await runner.ready(() => services.hasRunner(runnerName));
  }
  started();
  console.log(
    `Matinee is running at ${url}\n\n  Sign in (works once): ${url}/ui/sign-in#${services.signInCode}\n  Data and logs:        ${data.root}\n\nCtrl-C stops it.`,
  );
}

/** Runs until a signal, then stops everything in the reverse of the order in which it started. */
export async function up(options: UpOptions): Promise<void> {
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
  });
  const stops: Stop[] = [];
  let code = 0;
  try {
    await start(options, stops);
    await signalled;
    console.log('Stopping…');
  } catch (error) {
    console.error(messageOf(error));
    code = error instanceof BadInput ? 2 : 1;
  }
  // The children end with us, so a stop that hangs can be cut short.
  setTimeout(() => process.exit(1), stopLimitMs);
  for (const stop of stops.toReversed()) await stop();
  process.exit(code);
}

// Runs each service from source in a process of its own, which Node restarts when a file that it
// imports changes: npm run dev -- [--port 5770] [--data .matinee/dev]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import getPort, { portNumbers } from 'get-port';
import { DataFolder, dataSettings, newKey } from '../apps/cli/src/up/data-folder.ts';
import { startNats, startPostgres } from '../libs/local-servers/src/index.ts';

const { values: options } = parseArgs({
  options: {
    port: { type: 'string', default: '5770' },
    data: { type: 'string', default: '.matinee/dev' },
  },
});
const host = '127.0.0.1';
const url = `http://${host}:${options.port}`;
const data = await DataFolder.open(options.data);
const keys = data.keys();
const stores = [];
const nats = await startNats(data, keys.broker, (child) => stores.push(child));
const postgres = await startPostgres(data, keys.database, (child) => stores.push(child));

const env = {
  MATINEE_ADMIN_TOKEN: newKey(),
  MATINEE_PUBLIC_URL: url,
  ...process.env,
  ...dataSettings(data.root, keys),
  MATINEE_HOST: host,
  MATINEE_DATABASE_URL: postgres.url,
  MATINEE_NATS_URL: nats.url,
  MATINEE_NATS_TOKEN: keys.broker,
  MATINEE_SERVICE_KEY: keys.service,
  MATINEE_SHARED_RUNNER_TOKEN: newKey(),
};
// The system lends higher ports to any connection, which can take one before its service listens.
const freePort = () => getPort({ host, port: portNumbers(20_000, 30_000) });
const inner = [postgres.port, nats.port];
const ports = { gateway: { MATINEE_PORT: options.port } };
for (const name of readdirSync('services').filter((each) => !/^(gateway|runner)$/.test(each))) {
  const [http, grpc] = [await freePort(), await freePort()];
  ports[name] = { MATINEE_PORT: http, MATINEE_GRPC_PORT: grpc };
  env[`MATINEE_${name.toUpperCase()}_URL`] = `http://${host}:${http}`;
  env[`MATINEE_${name.toUpperCase()}_GRPC`] = `${host}:${grpc}`;
  inner.push(http, grpc);
}
env.MATINEE_GRID_PUBLIC_ADDRESS = env.MATINEE_GRID_GRPC;
env.MATINEE_INNER_ADDRESSES = inner.map((port) => `${host}:${port}`).join(',');

const watch = (args, settings) =>
  spawn(process.execPath, ['--watch', '--watch-preserve-output', ...process.execArgv, ...args], {
    env: settings,
    stdio: 'inherit',
  });
const mainOf = (name) => `services/${name}/src/main.ts`;
// The gateway routes by this file, so it restarts when a route changes.
const routes = ['--require', './dist/openapi.json'];

const watchers = [
  watch(['scripts/openapi.js'], process.env),
  ...Object.entries(ports).map(([name, own]) =>
    watch([...(name === 'gateway' ? routes : []), mainOf(name)], { ...env, ...own }),
  ),
  watch([mainOf('runner')], {
    ...process.env,
    MATINEE_URL: url,
    MATINEE_TOKEN: env.MATINEE_SHARED_RUNNER_TOKEN,
    MATINEE_RUNNER_ID: 'dev',
    MATINEE_RUNNER_SLOTS: '2',
    MATINEE_RUNNER_DRAIN_SECONDS: '2',
  }),
];
console.log(`Matinee is starting at ${url}. Sign in with the token ${env.MATINEE_ADMIN_TOKEN}`);

await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await Promise.all(watchers.filter((each) => each.kill()).map((each) => once(each, 'exit')));
await Promise.all(stores.map((store) => store.stop()));
data.close();

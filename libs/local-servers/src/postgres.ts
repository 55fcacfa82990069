import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { BadInput } from '@matinee/basics';
import getPort from 'get-port';
import { Client } from 'pg';
import { Child } from './child.ts';
import type { ServerFolder } from './folder.ts';
import { findPostgres } from './programs.ts';

const user = 'matinee';
const env = { PATH: process.env.PATH, LC_ALL: 'C' };

interface Owner {
  uid?: number;
  gid?: number;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedOwner(): Owner {
  if (process.getuid?.() !== 0) return {};
  const name = spawnSync('id', ['postgres']).status === 0 ? 'postgres' : 'nobody';
  const [uid, gid] = ['-u', '-g'].map((flag) =>
    Number(execFileSync('id', [flag, name], { encoding: 'utf8' })),
  );
  return { uid, gid };
}

/**
 * Another user may be unable to pass through the folders above ours, such as /root. An inherited
 * descriptor leads straight in, so their permissions needn't be opened up.
 */
function reach(folder: string, owner: Owner): { descriptor: number; path: string } {
  if (owner.uid !== undefined && statSync(folder).uid !== owner.uid)
    execFileSync('chown', ['-R', `${owner.uid}:${owner.gid}`, folder]);
  return {
    descriptor: openSync(folder, 'r'),
    path: owner.uid !== undefined && process.platform === 'linux' ? '/proc/self/fd/3' : folder,
  };
}

/** Made aside and then renamed, so that an interrupted first start leaves nothing half made. */
function initialize(bin: string, folder: string, password: string, owner: Owner): void {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(join(draft, 'data'), { recursive: true, mode: 0o700 });
  writeFileSync(join(draft, 'password'), password, { mode: 0o600 });
  const { descriptor, path } = reach(draft, owner);
  const options = [
    '-D',
    `${path}/data`,
    '-U',
    user,
    `--pwfile=${path}/password`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--locale=C',
    `--lc-ctype=${textLocale}`,
  ];
  const { status, stderr } = spawnSync(join(bin, 'initdb'), options, {
    ...owner,
    env,
    cwd: '/',
    stdio: ['ignore', 'ignore', 'pipe', descriptor],
    encoding: 'utf8',
  });
  closeSync(descriptor);
  if (status !== 0) throw new Error(`PostgreSQL couldn't make its data folder:\n${stderr}`);
  rmSync(join(draft, 'password'));
  renameSync(draft, folder);
}

// Searches ignore case in every alphabet only under a Unicode locale.
const textLocale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

const urlOf = (port: number, password: string): string =>
  `postgresql://${user}:${password}@127.0.0.1:${port}/postgres`;

/** The database of a data folder that another process has started. */
export function runningPostgresUrl(root: string, password: string): string {
  const lines = readFileSync(join(root, 'postgres', 'data', 'postmaster.pid'), 'utf8').split('\n');
  return urlOf(Number(lines[3]), password);
}

export async function startPostgres(
  data: ServerFolder,
  password: string,
  keep: (child: Child) => void,
): Promise<{ url: string; port: number }> {
  const folder = data.path('postgres');
  const versionFile = join(folder, 'data', 'PG_VERSION');
  const version = existsSync(versionFile) ? readFileSync(versionFile, 'utf8').trim() : undefined;
  const bin = findPostgres(version);
  if (!bin) throw new BadInput("PostgreSQL isn't installed. `matinee doctor` says how to get it.");
  const owner = unprivilegedOwner();
  if (!existsSync(folder)) initialize(bin, folder, password, owner);

  const port = await getPort({ host: '127.0.0.1' });
  const { descriptor, path } = reach(folder, owner);
  // Failed statements aren't logged with their values, which can be anything that a user stored.
  const settings = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'max_connections=200',
    'log_error_verbosity=terse',
    'log_checkpoints=off',
  ];
  const command = [
    join(bin, 'postgres'),
    '-D',
    `${path}/data`,
    '-p',
    String(port),
    ...settings.flatMap((setting) => ['-c', setting]),
  ];
  const child = new Child({
    name: 'PostgreSQL',
    command,
    log: data.log('postgres'),
    inherits: descriptor,
    stopSignal: 'SIGINT',
    orphanSignal: 'INT',
    env,
    ...owner,
  });
  keep(child);

  const url = urlOf(port, password);
  await child.ready(async () => {
    const client = new Client({ connectionString: url, connectionTimeoutMillis: 5000 });
    await client.connect();
    await client.end();
  });
  return { url, port };
}

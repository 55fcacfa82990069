import { BadInput } from '@matinee/basics';
import { connect } from '@nats-io/transport-node';
import getPort from 'get-port';
import { Child } from './child.ts';
import type { ServerFolder } from './folder.ts';
import { findNats } from './programs.ts';

export async function startNats(
  data: ServerFolder,
  token: string,
  keep: (child: Child) => void,
): Promise<{ url: string; port: number }> {
  const program = findNats();
  if (!program)
    throw new BadInput("nats-server isn't installed. `matinee doctor` says how to get it.");
  const port = await getPort({ host: '127.0.0.1' });
  // In a file, because anyone on the machine can read a command line.
  const config = data.writePrivate(
    'nats.conf',
    `listen: "127.0.0.1:${port}"\nauthorization { token: "${token}", timeout: 30 }\n`,
  );
  const command = [program, '--config', config, '--jetstream', '--store_dir', data.path('nats')];
  const child = new Child({
    name: 'NATS',
    command,
    log: data.log('nats'),
    stopSignal: 'SIGINT',
    orphanSignal: 'INT',
    env: { PATH: process.env.PATH },
  });
  keep(child);

  const url = `nats://127.0.0.1:${port}`;
  await child.ready(async () => (await connect({ servers: url, token })).close());
  return { url, port };
}

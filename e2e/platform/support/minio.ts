import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import getPort from 'get-port';
import { expect, vi } from 'vitest';
import { scratchFolder } from './processes.ts';

/** A real MinIO on loopback, which can be killed and started again on the same data. */
export async function startMinio() {
  const folder = scratchFolder();
  const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    MINIO_ROOT_USER: 'matinee',
    MINIO_ROOT_PASSWORD: 'minio-password',
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
  };
  let server;
  const minio = {
    settings: {
      MATINEE_S3_URL: `http://${address}`,
      MATINEE_S3_ACCESS_KEY: env.MINIO_ROOT_USER,
      MATINEE_S3_SECRET_KEY: env.MINIO_ROOT_PASSWORD,
    },
    async start() {
      server = spawn('minio', ['server', '--quiet', '--address', address, `${folder}/data`], {
        env,
        stdio: 'ignore',
      });
      await vi.waitFor(
        async () =>
          expect((await fetch(`http://${address}/minio/health/cluster`)).status).toBe(200),
        120_000,
      );
    },
    signal: (name: NodeJS.Signals) => server.kill(name),
    kill: async () => server.kill('SIGKILL') && once(server, 'exit'),
    async dispose() {
      await minio.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await minio.start();
  return minio;
}

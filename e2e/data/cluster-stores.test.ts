import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPostgres } from '@matinee/local-servers';
import { lacks } from '@matinee/testing/programs';
import { SignJWT } from 'jose';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DataFolder } from '../../apps/cli/src/up/data-folder.ts';
import { startMinio } from '../platform/support/minio.ts';
import { bin } from '../platform/support/processes.ts';
import { launchService } from '../platform/support/separate-services.ts';
import { scratchFolder } from '../support/cli.ts';
import { hasty } from './support.ts';

// It holds a test, the secret TOKEN and the file hello.txt. Every release must open it as it is.
const firstFormat = readFileSync(join(import.meta.dirname, 'format-1.tar'));
const oldKey = 'the-key-of-the-backup-in-format-one';
const newKey = 'a-newer-key-that-takes-the-place-of-it';

describe.skipIf(lacks('minio'))('with a database URL and S3', () => {
  const folder = scratchFolder();
  const replicas = [];
  let minio, data, postgres, database: Client, env;

  beforeAll(async () => {
    data = await DataFolder.open(folder.path);
    const { url } = await startPostgres(data, 'password', (child) => (postgres = child));
    minio = await startMinio();
    database = new Client(url);
    await database.connect();
    env = {
      ...hasty,
      ...minio.settings,
      MATINEE_DATABASE_URL: url,
      MATINEE_SERVICE_KEY: 's'.repeat(32),
      MATINEE_PII_ENCRYPTION_KEY: oldKey,
    };
  });
  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
    await database.end();
    await Promise.all([postgres.stop(), minio.dispose()]);
    data.close();
    folder.remove();
  });

  function matinee(args: string[], own = {}, input?: Buffer) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
      env: { ...process.env, ...env, ...own },
      input,
    });
    return { status, stdout, said: stderr.toString() };
  }

  /** A replica of recordings, called as the gateway would. */
  async function startReplica(own: object) {
    const replica = launchService('recordings', { ...env, ...own });
    replicas.push(replica);
    const { httpPort } = JSON.parse((await replica.printed(/.*"Listening"\}/))[0]);
    const identity = await new SignJWT({
      identity: { name: 'A', namespace: 'default', role: 'admin' },
    })
      .setProtectedHeader({ alg: 'HS256' })
      .setAudience('http')
      .sign(Buffer.from(env.MATINEE_SERVICE_KEY));
    return (path: string, method = 'GET', body?: string) =>
      fetch(`http://127.0.0.1:${httpPort}/api/v1${path}`, {
        method,
        body,
        headers: { 'x-matinee-identity': identity },
      });
  }
  let one, other;

  test('the first format restores, and a store that fails leaves the database empty', async () => {
    const refused = matinee(['restore', '-'], { MATINEE_S3_SECRET_KEY: 'wrong' }, firstFormat);
    expect(refused).toMatchObject({
      status: 1,
      said: expect.stringContaining('Could not restore'),
    });
    expect((await database.query(`SELECT FROM pg_namespace WHERE nspname = 'runs'`)).rowCount).toBe(
      0,
    );

    expect(matinee(['restore', '-'], {}, firstFormat)).toMatchObject({ status: 0, said: '' });
    [one, other] = await Promise.all([
      startReplica({ MATINEE_SPARE_ENCRYPTION_KEY: newKey }),
      startReplica({ MATINEE_PII_ENCRYPTION_KEY: newKey, MATINEE_SPARE_ENCRYPTION_KEY: oldKey }),
    ]);
    const { files } = await (await one('/ui-files')).json();
    expect(await (await other(`/ui-files/${files[0].id}`)).text()).toBe('Hello');
    expect(await (await one('/ui-tests')).text()).toContain('Kept for good');
  });

  test('replicas change keys one by one, and a backup needs the keys that are in use', async () => {
    await other('/secrets/NEWER', 'PUT', JSON.stringify({ value: 'under-the-new-key' }));
    const onlyNew = { MATINEE_PII_ENCRYPTION_KEY: newKey };
    const both = { ...onlyNew, MATINEE_SPARE_ENCRYPTION_KEY: oldKey };
    const halfway = matinee(['backup', '-'], both);
    expect(halfway.status).toBe(0);
    expect(matinee(['restore', '-'], onlyNew, halfway.stdout).said).toContain('needs both');

    expect(matinee(['rotate-key'], onlyNew)).toMatchObject({
      status: 1,
      said: expect.stringContaining('default/secret TOKEN'),
    });
    expect(matinee(['rotate-key'], both).stdout.toString()).toContain('encrypted again: 1.');
    expect(matinee(['backup', '-']).said).toContain('not the key of this installation');
    const after = matinee(['backup', '-'], onlyNew);
    expect([after.status, after.stdout.includes('Hello')]).toEqual([0, true]);
  });

  test('an upload of the very content that is being reclaimed is kept', async () => {
    const upload = async (replica) =>
      (await replica('/ui-files?name=a', 'POST', 'contested')).json();
    const sessions = async (where: string) =>
      (
        await database.query(
          `SELECT FROM pg_stat_activity WHERE ${where} AND pid <> pg_backend_pid()`,
        )
      ).rowCount;
    await one(`/ui-files/${(await upload(one)).id}`, 'DELETE');
    minio.signal('SIGSTOP');
    await database.query(`UPDATE recordings.blobs SET "unusedSince" = '2000-01-01' WHERE size = 9`);
    await expect
      .poll(() => sessions(`state = 'idle in transaction' AND backend_xid IS NOT NULL`))
      .toBe(1);
    const again = upload(other);
    await expect.poll(() => sessions(`wait_event_type = 'Lock'`)).toBe(1);
    minio.signal('SIGCONT');
    expect(await (await one(`/ui-files/${(await again).id}`)).text()).toBe('contested');
  });
});

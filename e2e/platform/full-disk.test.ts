import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Platform, startPlatform } from './support/platform.ts';
import { scratchFolder } from './support/processes.ts';

const data = scratchFolder();
const hasDisk =
  spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=300m', 'matinee', data]).status === 0;
if (!hasDisk) {
  rmSync(data, { recursive: true });
  console.warn('Skipping the tests of a full disk, which need the right to mount a small one.');
}

describe.skipIf(!hasDisk)('a disk that fills up', () => {
  const filler = join(data, 'filler');
  const hash = 'ab'.repeat(32);
  const [oldDraft, newDraft] = [`${hash}.${randomUUID()}`, `${hash}.${randomUUID()}`];
  const draftFolder = join(data, 'blobs/default/recordings/ab');
  let platform: Platform;

  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(300e6))).toThrow('ENOSPC');
  const upload = (bytes: number) =>
    platform.api.call('POST', '/ui-files?name=a.bin', randomBytes(bytes));
  const readiness = async (query = '') => (await fetch(`${platform.url}/readyz${query}`)).json();
  const blobs = () =>
    readdirSync(join(data, 'blobs'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => name)
      .toSorted();
  const refusal = {
    status: 507,
    body: { code: 'disk_full', error: expect.stringContaining("The server's disk is full") },
  };

  beforeAll(async () => {
    chmodSync(data, 0o711);
    mkdirSync(draftFolder, { recursive: true });
    for (const name of [oldDraft, newDraft]) writeFileSync(join(draftFolder, name), 'half');
    utimesSync(join(draftFolder, oldDraft), 0, 0);
    utimesSync(join(draftFolder, newDraft), 2 ** 32, 2 ** 32);
    platform = await startPlatform({ data, slots: 0 });
  });
  afterAll(async () => {
    await platform?.process.stop();
    execFileSync('umount', ['--lazy', data]);
    rmSync(data, { recursive: true });
  });

  test('a draft that a crash left is deleted, and one that is being written is not', async () => {
    await expect.poll(blobs).toEqual([newDraft]);
  });

  test('files are refused while the database still has room', async () => {
    let reply = await upload(20e6);
    while (reply.status === 200) reply = await upload(20e6);
    expect(reply).toMatchObject(refusal);
    expect(blobs().filter((name) => name.includes('.'))).toEqual([newDraft]);
    await platform.api.post('/ui-tests', { name: 'Still saved', steps: [] });
  });

  test('it is not ready, says why a save fails, and carries on once there is room', async () => {
    const before = blobs();
    fill();
    expect(await readiness()).toMatchObject({
      code: 'unavailable',
      error: expect.stringContaining('room on the disk'),
    });
    expect(await readiness('?self')).toEqual({ ok: true });
    expect(await upload(10)).toMatchObject(refusal);
    const steps = [{ type: 'goto', url: `/${randomBytes(2000).toString('hex')}` }];
    const save = () => platform.api.call('POST', '/ui-tests', { name: 'Large', steps });
    let reply = await save();
    while (reply.status === 200) reply = await save();
    expect(reply).toMatchObject(refusal);
    expect(blobs()).toEqual(before);

    rmSync(filler);
    await expect.poll(readiness).toEqual({ ok: true });
    expect(await upload(10)).toMatchObject({ status: 200 });
    expect((await platform.api.get('/ui-tests?search=Still saved')).tests).toHaveLength(1);
  });
});

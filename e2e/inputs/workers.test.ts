import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WorkerPool } from '../../libs/service-kit/src/workers/pool.ts';
import { launch, stillAlive } from '../platform/support/processes.ts';
import { scratchFolder } from '../support/cli.ts';

const entry = new URL(
  '../../dist/server/libs/service-kit/src/workers/worker.entry.js',
  import.meta.url,
);
const module = `data:text/javascript,${encodeURIComponent(`
  export const echo = (value) => value;
  export const pid = () => process.pid;
  export const spin = () => { for (;;); };
  export const grow = () => { for (const all = []; ; ) all.push({ at: all.length }); };
  export const fail = () => { throw new TypeError('A fault of ours'); };
  export const waitFor = async (path) => {
    const { existsSync } = await import('node:fs');
    while (!existsSync(path)) await new Promise((resolve) => setTimeout(resolve, 10));
  };`)}`;

function poolOf(workers: number) {
  const pool = new WorkerPool(entry, { workers, heapMegabytes: 64 });
  return (namespace: string, name: string, parameter?: unknown, seconds = 100) =>
    pool.run(namespace, { module, name, parameters: [parameter] }, seconds);
}

test('a task past a limit is refused by name, and the next one works', async () => {
  const run = poolOf(1);
  await expect(run('a', 'grow')).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining('64 MB of memory'),
  });
  const pid = (await run('a', 'pid')) as number;
  await expect(run('a', 'spin', undefined, 0.1)).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining('0.1 seconds'),
  });
  await expect.poll(() => stillAlive([{ pid }])).toEqual([]);
  await expect(run('a', 'fail')).rejects.toThrow('A fault of ours');
  expect(await run('a', 'echo', Buffer.from('bytes'))).toEqual(Buffer.from('bytes'));
});

test("one namespace's tasks leave a worker for another's", async () => {
  const run = poolOf(2);
  using folder = scratchFolder({});
  const gate = join(folder.path, 'open');
  const held = Array.from({ length: 5 }, () => run('busy', 'waitFor', gate));
  expect(await run('other', 'echo', 'served')).toBe('served');
  writeFileSync(gate, '');
  await Promise.all(held);
});

test('a busy worker ends with a service that is killed', async () => {
  const service = launch([
    '-e',
    `const worker = require('node:child_process').fork(new URL(${JSON.stringify(entry)}), { execArgv: ['--import', 'data:text/javascript,process.on("newListener", (name) => name === "disconnect" && setImmediate(() => { console.log("busy", process.pid); for (;;); }))'] });`,
  ]);
  const [, pid] = await service.printed(/busy (\d+)/);
  service.child.kill('SIGKILL');
  await expect.poll(() => stillAlive([{ pid: Number(pid) }])).toEqual([]);
});

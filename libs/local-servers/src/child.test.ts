import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Child } from './child.ts';

function start(script: string) {
  const folder = mkdtempSync(join(tmpdir(), 'matinee-test-'));
  const log = join(folder, 'log');
  const child = new Child({
    name: 'The server',
    command: ['sh', '-c', script],
    log,
    stopSignal: 'SIGTERM',
    orphanSignal: 'KILL',
  });
  onTestFinished(async () => {
    await child.stop();
    rmSync(folder, { recursive: true });
  });
  return { child, lines: () => readFileSync(log, 'utf8').split('\n').filter(Boolean) };
}

test('a program that dies is started again, and one that is stopped is gone', async () => {
  const { child, lines } = start('echo $$; exec sleep 600');
  await expect.poll(lines).toHaveLength(1);
  process.kill(Number(lines()[0]), 'SIGKILL');
  await expect.poll(lines).toHaveLength(2);
  await child.stop();
  expect(() => process.kill(Number(lines()[1]), 0)).toThrow('ESRCH');
});

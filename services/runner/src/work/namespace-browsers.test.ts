import { execFileSync } from 'node:child_process';
import { Browsers } from '@matinee/drivers';
import type { OpenDriver } from '@matinee/replay';
import { viewportSize } from '@matinee/steps';
import { expect, onTestFinished, test } from 'vitest';
import { NamespaceBrowsers } from './namespace-browsers.ts';

const running = (): number[] =>
  execFileSync('ps', ['-A', '-o', 'ppid=,pid=,comm='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([parent, , name]) => Number(parent) === process.pid && /chrom/i.test(name!))
    .map(([, pid]) => Number(pid));
const openOn = (open: OpenDriver) => open({ engine: 'chromium', viewport: viewportSize() });
const visit = async (open: OpenDriver) => (await openOn(open)).close();

function newBrowsers(): NamespaceBrowsers {
  const browsers = new NamespaceBrowsers(() => new Browsers());
  onTestFinished(() => browsers.close());
  return browsers;
}

test("a namespace's run outlives the browser of another, and its spare context", async () => {
  const browsers = newBrowsers();
  browsers.prepare('chromium');
  await browsers.use('red', visit);
  await browsers.use('red', visit);
  const [red, ...others] = running();
  expect(others).toEqual([]);
  browsers.prepare('chromium');
  await browsers.use('blue', async (open) => {
    const driver = await openOn(open);
    process.kill(-red!, 'SIGKILL');
    await expect.poll(running).not.toContain(red);
    expect(await driver.script!.evaluate('1 + 1', {})).toBe(2);
  });
});

test('only the three latest idle browsers stay, and one in use is never closed', async () => {
  const browsers = newBrowsers();
  await browsers.use('busy', async (open) => {
    const driver = await openOn(open);
    for (const namespace of 'abcde') await browsers.use(namespace, visit);
    await expect.poll(running).toHaveLength(4);
    expect(driver.lost.aborted).toBe(false);
  });
  await browsers.close();
  expect(running()).toEqual([]);
});

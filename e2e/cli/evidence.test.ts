import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findChromium } from '@matinee/drivers';
import { type Colour, pixelsInPicture, pixelsInVideo } from '@matinee/testing/pixels';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { checkout, runIn, scratchFolder } from '../support/cli.ts';

const site = await serveSite({
  '/': `<button>Paint</button><script>
    for (let n = 0; n < 3; n++) console.error('Again and again');
    console.log('Only chatter');
    document.querySelector('button').onclick = async ({ target }) => {
      console.warn('Careful');
      await fetch('/missing');
      await fetch('/missing');
      for (let n = 0; n < 60; n++) console.error('Number ' + n);
      document.documentElement.style.background = '#0c0';
      target.textContent = 'Painted';
    };
  </script>`,
  '/missing': (_request, response) => response.writeHead(404).end(),
});
const steps = [
  { type: 'goto', url: '/' },
  { type: 'wait', ms: 300 },
  { type: 'click', target: 'Paint' },
  { type: 'assertVisible', target: 'Painted' },
];
const folder = scratchFolder({
  'pass.test.json': { name: 'Passes', baseUrl: site.url, steps },
  'fail.test.json': {
    name: 'Fails',
    baseUrl: site.url,
    steps: [...steps, { type: 'assertVisible', target: 'Absent', timeoutMs: 1 }],
  },
  'a-file': '',
  'bin/ffmpeg': '#!/bin/sh\necho Unknown encoder >&2; exit 1',
});
const green: Colour = (r, g, b) => g > 150 && r < 60 && b < 60;
const marker: Colour = (r, g, b) => r > 220 && g < 110 && b < 140;
const urlOf = (result, wanted) => result.artifacts.find(({ name }) => name === wanted).url;

let passed;
const artifact = (name) => folder.read(urlOf(passed, name));
beforeAll(async () => {
  [passed] = (await runIn(folder, ['pass.test.json', '--trace'])).results;
});
afterAll(() => {
  site.close();
  folder.remove();
});

test('each step has a picture', async () => {
  const pictures = passed.resultData.extras.steps.map(({ screenshot }) => artifact(screenshot));
  expect(pictures).toHaveLength(4);
  expect(await pixelsInPicture(pictures[3], green)).toBeGreaterThan(900_000);
});

test.skipIf(lacks('ffmpeg'))('the video shows the page and marks the click', () => {
  expect(pixelsInVideo(artifact('video.webm'), green)).toBeGreaterThan(200_000);
  expect(pixelsInVideo(artifact('video.webm'), marker)).toBeGreaterThan(20);
});

test('console and network records are folded, bounded and tied to their step', () => {
  const logged = artifact('console.txt').toString();
  expect(logged).toContain(`ERROR ×3 [step 1]: Again and again\n    at ${site.url}/:2\n`);
  expect(logged).toMatch(/WARNING \[step [34]\]: Careful/);
  expect(logged).not.toContain('chatter');
  expect(logged).toMatch(/… and 1\d more that were not kept/);
  expect(passed.resultData.extras.console).toMatchObject({ errors: 65, warnings: 1 });
  expect(artifact('network.txt').toString()).toContain(`404 GET ${site.url}/missing`);
  const records = JSON.parse(artifact('records.json').toString());
  expect(records.console.entries).toHaveLength(50);
  expect(records.network.entries[0]).toMatchObject({
    url: `${site.url}/`,
    status: 200,
    step: { phase: 'steps', path: [0] },
  });
});

test("the trace opens in Playwright's viewer, with the page at each step", async () => {
  const cli = join(checkout, 'node_modules/playwright-core/cli.js');
  const flags = ['--host', '127.0.0.1', '--port', '0'];
  const viewer = spawn(
    process.execPath,
    [cli, 'show-trace', ...flags, urlOf(passed, 'trace.zip')],
    {
      cwd: folder.path,
      env: { ...process.env, BROWSER: 'none' },
    },
  );
  onTestFinished(() => void viewer.kill());
  let said = '';
  while (!/http:\S+/.test(said)) said += (await once(viewer.stdout, 'data'))[0];
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(/http:\S+/.exec(said)![0]);
  const snapshot = page.frameLocator('iframe.snapshot-visible');
  // The viewer opens on the end, and must have drawn that before it is asked for another step.
  await page.getByRole('treeitem', { name: 'The end' }).click();
  await expect.poll(() => snapshot.getByRole('button').allTextContents()).toEqual(['Painted']);
  await page.getByRole('treeitem', { name: 'step 3: Click "Paint"' }).click();
  await expect.poll(() => snapshot.getByRole('button').allTextContents()).toEqual(['Paint']);
});

test('a failure has a true picture also with --no-video', async () => {
  const [failed] = (await runIn(folder, ['fail.test.json', '--no-video'])).results;
  const media = failed.artifacts.filter(({ contentType }) => /^(image|video)/.test(contentType));
  expect(media.map(({ name }) => name)).toEqual([failed.resultData.extras.steps[4].screenshot]);
  expect(await pixelsInPicture(folder.read(media[0].url), green)).toBeGreaterThan(900_000);
});

test("evidence that can't be stored is explained, and the run still passes", async () => {
  // This ffmpeg is found first.
  const env = { PATH: `${join(folder.path, 'bin')}${delimiter}${process.env.PATH}` };
  chmodSync(join(folder.path, 'bin/ffmpeg'), 0o755);
  const { code, output, results } = await runIn(
    folder,
    ['pass.test.json', '--output', 'a-file'],
    env,
  );
  expect(output).toContain('The video could not be stored: ffmpeg failed: Unknown encoder');
  expect(output).toMatch(/Pictures could not be stored: ENOTDIR/);
  expect([code, results[0].status, results[0].artifacts]).toEqual([0, 'passed', []]);
});

test.skipIf(lacks('ffmpeg'))(
  'a suite keeps no video of a clean pass, unless it is asked to',
  async () => {
    let saveId = 'save';
    using app = await serveSite({
      '/': (_request, response) =>
        response
          .setHeader('content-type', 'text/html')
          .end(`<button id="${saveId}">Save</button><button onclick="oops()">Throw</button>`),
    });
    const testOf = (name: string, last: object) => ({
      [`${name}.test.json`]: { name, baseUrl: app.url, steps: [{ type: 'goto', url: '/' }, last] },
    });
    using suite = scratchFolder({
      ...testOf('clean', { type: 'click', target: 'Save' }),
      ...testOf('failed', { type: 'assertVisible', target: 'Absent', timeoutMs: 1 }),
      ...testOf('healed', { type: 'click', target: { css: '#save' }, timeoutMs: 1000 }),
      ...testOf('warned', { type: 'click', target: 'Throw' }),
    });
    async function run(...flags: string[]) {
      const { results } = await runIn(suite, ['.', ...flags], {
        MATINEE_FROZEN_FINGERPRINTS: undefined,
      });
      const having = (type: string) =>
        results
          .filter(({ artifacts }) => artifacts.some(({ contentType }) => contentType === type))
          .map(({ name, status }) => `${name} ${status}`);
      return { videos: having('video/webm'), pictures: having('image/jpeg') };
    }
    const all = ['clean passed', 'failed failed', 'healed passed', 'warned passed'];
    expect(await run('--video')).toEqual({ videos: all, pictures: all });
    saveId = 'keep';
    expect(await run()).toEqual({ videos: all.slice(1), pictures: all });
  },
);

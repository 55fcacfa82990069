import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { serveSite } from '@matinee/testing/site';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { runIn, runMatinee, scratchFolder } from '../support/cli.ts';

const site = await serveSite({
  '/': '<meta name="viewport" content="width=device-width"><h1>Home</h1>',
  // With no viewport of its own, a phone shows it zoomed out.
  '/wide': `<button style="margin: 600px 0 0 850px" onclick="this.textContent = 'Pressed'">Far</button>`,
});
afterAll(() => site.close());

const holds = (script: string) => ({ type: 'assertScript', script });
const goto = (path: string) => ({ type: 'goto', url: site.url + path });

test("pages and servers see what a test emulates, and the command line's settings win", async () => {
  using folder = scratchFolder({
    'phone.test.yaml': {
      name: 'Phone',
      viewport: '1000x500',
      emulation: { locale: 'fr-FR', timezone: 'Asia/Tokyo', clock: '2031-04-09T00:00:00Z' },
      steps: [
        goto('/'),
        holds("[innerWidth, devicePixelRatio, navigator.maxTouchPoints].join() === '393,3,1'"),
        holds(
          "[navigator.language, Date.now(), new Date().getHours()].join() === 'de-DE,1933459200000,9'",
        ),
        holds("matchMedia('(prefers-color-scheme: dark)').matches"),
        holds("(await navigator.permissions.query({ name: 'camera' })).state === 'granted'"),
        holds(
          'new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.longitude === -34)))',
        ),
        { type: 'visualCheckpoint', name: 'home' },
        goto('/wide'),
        { type: 'click', target: { role: 'button', name: 'Far' } },
        { type: 'assertText', target: { role: 'button' }, value: 'Pressed' },
      ],
    },
  });
  const { results } = await runIn(folder, [
    '.',
    '--no-video',
    '--device',
    'iPhone 15',
    '--locale',
    'de-DE',
    '--color-scheme',
    'dark',
    '--geolocation',
    '12.5,-34',
    '--permissions',
    'camera',
  ]);
  expect([results[0].status, results[0].error]).toEqual(['passed', undefined]);
  expect(site.requests[0]!.headers).toMatchObject({
    'user-agent': expect.stringContaining('iPhone'),
    'accept-language': expect.stringContaining('de-DE'),
  });
  const baselines = join(folder.path, 'phone.baselines');
  const [baseline] = readdirSync(baselines);
  expect(await sharp(join(baselines, baseline!)).metadata()).toMatchObject({ width: 393 });
});

test('two devices of one size have baselines of their own', async () => {
  using folder = scratchFolder({
    'home.test.yaml': ['iPhone 15', 'iPhone 15 Pro']
      .map((device) => ({
        name: 'Home',
        emulation: { device },
        steps: [goto('/'), { type: 'visualCheckpoint', name: 'home' }],
      }))
      .map((one) => JSON.stringify(one))
      .join('\n---\n'),
  });
  const { results } = await runIn(folder, ['.', '--no-video', '--workers', '1']);
  expect(results.map(({ resultData }) => resultData.extras.visual.newBaselines)).toEqual([1, 1]);
});

test.for([
  ['--device', 'iphone 15', /no device is named "iphone 15".*iPhone 15/s],
  ['--timezone', 'Mars/Olympus', /--timezone: a time zone looks like/],
  ['--clock', 'tomorrow', /--clock: a time looks like/],
  ['--geolocation', '91,0', /--geolocation: .*90/s],
] as const)('%s %s is refused before anything runs', async ([flag, value, message]) => {
  using folder = scratchFolder({ 'a.test.yaml': { name: 'A', steps: [goto('/')] } });
  const { code, output } = await runMatinee(['run', '.', flag, value], { cwd: folder.path });
  expect([code, output]).toEqual([2, expect.stringMatching(message)]);
});

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';
import { pixelsInPicture, pixelsInVideo } from '../support/pixels.ts';
import {
  leaksIn,
  leaksInFolder,
  leakyTest,
  otherInk,
  plantedSecret,
  secretInk,
  serveLeakySite,
} from '../support/planted-secret.ts';
import { lacks } from '../support/programs.ts';

const site = await serveLeakySite();
afterAll(site.close);

describe('a secret that the page logs, sends and shows', () => {
  const folder = scratchFolder({ 'leak.test.json': leakyTest });
  let run;
  const artifacts = (type) =>
    run.results[0].artifacts
      .filter(({ contentType }) => contentType === type)
      .map(({ url }) => folder.read(url));

  beforeAll(async () => {
    const flags = ['--base-url', site.url, '--trace', '--junit', 'junit.xml'];
    run = await runIn(folder, ['.', ...flags], { MATINEE_SECRET_KEY: plantedSecret });
  });
  afterAll(folder.remove);

  test('reaches the app', () => {
    expect(site.requests.map(({ body }) => body)).toContain(
      JSON.stringify({ value: plantedSecret }),
    );
    expect(leaksIn('requests', JSON.stringify(site.requests))).toHaveLength(5);
    expect(run.results[0].resultData.extras.steps.at(-1)).toMatchObject({
      status: 'failed',
      actual: '[redacted]',
    });
  });

  test('is in no result, report, record or trace', () => {
    expect(run.results[0].artifacts.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['console.txt', 'network.txt', 'records.json', 'trace.zip']),
    );
    expect([...leaksIn('output', run.output), ...leaksInFolder(folder.path)]).toEqual([]);
  });

  test('is covered in every picture', async () => {
    const inPictures = (ink) =>
      Promise.all(artifacts('image/jpeg').map((picture) => pixelsInPicture(picture, ink)));
    expect(Math.max(...(await inPictures(otherInk)))).toBeGreaterThan(500);
    expect(Math.max(...(await inPictures(secretInk)))).toBe(0);
    expect(run.results[0].resultData.extras.steps.at(-1).screenshot).toBe('step-10-failed.jpg');
  });

  test.skipIf(lacks('ffmpeg'))('is covered in every frame of the video', () => {
    const [video] = artifacts('video/webm');
    expect(pixelsInVideo(video, otherInk)).toBeGreaterThan(500);
    expect(pixelsInVideo(video, secretInk)).toBe(0);
  });
});

test('the same text does show when it is no secret', async () => {
  const open = JSON.stringify({ ...leakyTest, steps: leakyTest.steps.slice(0, 2) }).replaceAll(
    'secret.KEY',
    'key',
  );
  using folder = scratchFolder({ 'open.test.json': open });
  const { results } = await runIn(folder, [
    '.',
    '--base-url',
    site.url,
    '--var',
    `key=${plantedSecret}`,
  ]);
  const picture = results[0].artifacts.find(({ name }) => name === 'step-2.jpg');
  expect(await pixelsInPicture(folder.read(picture.url), secretInk)).toBeGreaterThan(500);
});

test('a secret that is bound to another origin is refused', async () => {
  using folder = scratchFolder({ 'leak.test.json': leakyTest });
  const flags = [
    '--base-url',
    site.url,
    '--no-video',
    '--secret-origin',
    'KEY=https://app.example.com',
  ];
  const { code, output } = await runIn(folder, ['.', ...flags], {
    MATINEE_SECRET_KEY: plantedSecret,
  });
  expect(output).toContain(
    `The secret KEY is bound to https://app.example.com, and was refused for ${site.url}`,
  );
  expect(code).toBe(1);
});

import { pixelsInPicture, pixelsInVideo } from '@matinee/testing/pixels';
import {
  leaksIn,
  leaksInFolder,
  leakyTest,
  otherInk,
  plantedSecret,
  secretInk,
  serveLeakySite,
} from '@matinee/testing/planted-secret';
import { lacks } from '@matinee/testing/programs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';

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

describe('the start of a secret', () => {
  const typeInto = (folder) =>
    runIn(folder, ['.', '--base-url', site.url, '--trace'], { MATINEE_SECRET_KEY: plantedSecret });
  const testOf = (type, label, ...more) => ({
    name: `${type} ${label}`,
    steps: [
      { type: 'goto', url: '/keys' },
      {
        type,
        target: { label },
        value: '{{secret.KEY}}',
        timeoutMs: label === 'Short' ? 2000 : undefined,
      },
      ...more,
    ],
  });

  test('is kept nowhere when the page repeats it on each key, or cuts it short', async () => {
    using folder = scratchFolder({
      '1.test.json': testOf('fill', 'Logged'),
      '2.test.json': testOf('fill', 'Sent'),
      '3.test.json': testOf('type', 'Searched'),
      '4.test.json': testOf('fill', 'Short'),
    });
    const { results, output } = await typeInto(folder);
    expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'failed']);
    const logged = results[0].artifacts.find(({ name }) => name === 'console.txt');
    expect(folder.read(logged.url).toString()).toContain('Too weak: [redacted]');
    expect([...leaksIn('output', output), ...leaksInFolder(folder.path)]).toEqual([]);
  });

  test('stays an ordinary word on a page that does neither', async () => {
    const word = plantedSecret.slice(0, 7);
    const logs = { type: 'evaluate', script: `console.warn('${word}')` };
    using folder = scratchFolder({ 'quiet.test.json': testOf('fill', 'Quiet', logs) });
    const { results } = await typeInto(folder);
    const logged = results[0].artifacts.find(({ name }) => name === 'console.txt');
    expect(folder.read(logged.url).toString()).toContain(word);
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

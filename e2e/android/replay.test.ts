// Every step on a simulated device, through the real adb and Appium's real driver.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Browsers } from '@matinee/drivers';
import { testSchema } from '@matinee/steps';
import { formatTest } from '@matinee/steps/text';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { matinee, scratchFolder } from '../platform/support/processes.ts';
import { runTest } from '../recording/person.ts';
import { secrets, shopTest, shows, signIn } from './flows.ts';
import { lacksAndroid } from './programs.ts';
import {
  type Adb,
  buildApk,
  type SimulatedDevice,
  startAdb,
  startDevice,
} from './simulator/index.ts';
import { code, password, shop } from './simulator/shop.ts';

describe.skipIf(lacksAndroid())('on a simulated device', () => {
  let adb: Adb;
  let device: SimulatedDevice;
  const browsers = new Browsers();
  const folder = scratchFolder();
  beforeAll(async () => {
    adb = await startAdb();
    Object.assign(process.env, adb.env);
    device = await startDevice(adb);
    device.install(shop);
  });
  afterEach(() => expect(device.unknown.splice(0)).toEqual([]));
  afterAll(async () => {
    await browsers.close();
    device.close();
    await adb.close();
  });

  async function run(steps: object[], more = {}, job = {}) {
    const result = await runTest(browsers, testSchema.parse(shopTest(steps, more)), {
      engine: 'android',
      secrets,
      ...job,
    });
    return { ...result, steps: result.resultData.extras.steps };
  }
  const passes = async (...given: Parameters<typeof run>) => {
    const result = await run(...given);
    expect([result.status, result.error]).toEqual(['passed', undefined]);
    return result;
  };
  const item = (note = '') => ({ type: 'deepLink', url: `shop://item/7?note=${note}` });
  const offer = { type: 'deepLink', url: 'shop://offer' };
  const soon = { timeoutMs: 200 };

  test('a test signs in, scrolls a long list, and acts on its rows', async () => {
    const row = (name: string) => ({ id: 'row', hasText: name });
    await passes([
      { type: 'assertDisabled', target: 'Sign in' },
      { type: 'check', target: 'Remember me' },
      ...signIn('Zoë 日本 🎭'),
      shows('greeting', 'Hello, Zoë 日本 🎭'),
      { type: 'swipe', direction: 'left', target: row('Item 2') },
      { type: 'assertHidden', target: 'Item 2' },
      { type: 'longPress', target: 'Item 3' },
      shows('status', 'Pinned Item 3'),
      { type: 'scroll', until: 'Item 47', timeoutMs: 60_000 },
      { type: 'click', target: { description: 'Add', scope: row('Item 47') } },
      { type: 'scroll', to: 'top', timeoutMs: 60_000 },
      { type: 'click', target: 'Item 1' },
      { type: 'back' },
      { type: 'home' },
      { type: 'launch' },
      shows('cart', 'Cart: 47'),
      { type: 'launch', restart: true },
      shows('cart', 'Cart: empty'),
      { type: 'clearData' },
      { type: 'launch' },
      shows('title', 'Welcome'),
    ]);
    expect(device.app).toBeUndefined();
  });

  test('links, permissions and rotation work, values stay words, and the screen is turned back', async () => {
    const note = `a'b"; reboot $(id) \`id\` &|>*`;
    await passes([
      item(note),
      { type: 'assertValue', target: { id: 'note' }, value: note },
      { type: 'permission', permission: 'CAMERA' },
      shows('camera', 'Camera on'),
      { type: 'click', target: { point: { x: 270, y: 430 } } },
      shows('title', 'Item 8'),
      { type: 'rotate', to: 'landscape' },
      shows('layout', 'Wide'),
    ]);
    expect([device.isLandscape, device.settings.get('system accelerometer_rotation')]).toEqual([
      false,
      '1',
    ]);
  });

  test.for([
    [
      'two matches',
      [...signIn(), { type: 'click', target: { description: 'Add' }, ...soon }],
      /visible elements match/,
    ],
    ['a disabled button', [{ type: 'click', target: 'Sign in', ...soon }], /it is disabled/],
    [
      'a field that cuts',
      [item(), { type: 'fill', target: 'Note', value: 'a'.repeat(41), ...soon }],
      /it holds/,
    ],
    [
      'a link that nothing opens',
      [{ type: 'deepLink', url: 'shop://nowhere' }],
      /unable to resolve/,
    ],
    [
      'an absence behind a dialog',
      [offer, { type: 'assertHidden', target: 'Welcome', ...soon }],
      /a dialog is in front/,
    ],
    [
      'an absence in an app that was left',
      [{ type: 'back' }, { type: 'assertCount', target: 'Welcome', count: 0, ...soon }],
      /launcher3 is in front, and the screen of com.example.shop can't be read/,
    ],
    ['a code that was never kept', [{ type: 'otp' }], /no earlier "sms" step/],
    [
      'a crash in the last step',
      [item(), { type: 'click', target: 'Crash' }],
      /crashed: java.lang.Illegal.*ItemPage.kt:42/s,
    ],
    [
      'an app that hangs',
      [item(), { type: 'click', target: 'Hang' }, { type: 'assertHidden', target: 'Hang' }],
      /isn't responding.*ANR in/s,
    ],
  ])('%s fails the step', async ([, steps, error]) => {
    const { status, steps: results } = await run(steps);
    expect([status, results.at(-1).error]).toEqual(['failed', expect.stringMatching(error)]);
  });

  test('a keyboard that the app raises by itself takes neither a tap nor Back', async () => {
    const edit = { type: 'deepLink', url: 'shop://edit' };
    const { status, error } = await run([
      edit,
      { type: 'click', target: { point: { x: 270, y: 430 } } },
      shows('title', 'Item 1'),
      edit,
      { type: 'back' },
      shows('title', 'Welcome'),
    ]);
    expect([status, error]).toEqual(['passed', undefined]);
  });

  test('an absence counts inside a dialog, after it, and in an app that the test has gone to', async () => {
    const { status, error } = await run([
      offer,
      { type: 'assertHidden', target: { text: 'Sold out', scope: { id: 'offer' } } },
      { type: 'click', target: 'Later' },
      { type: 'assertHidden', target: 'Later' },
      { type: 'home' },
      { type: 'assertVisible', target: 'Home screen' },
      { type: 'assertHidden', target: 'Welcome' },
    ]);
    expect([status, error]).toEqual(['passed', undefined]);
  });

  test("a rule that can't see into HTTPS breaks the run, even from a step that may fail", async () => {
    const networkRules = [{ urlPattern: '/api/pay', action: 'stub' }];
    const pay = {
      type: 'deepLink',
      url: 'shop://fetch?https://127.0.0.1:1/api/pay',
      allowFail: true,
    };
    const { status, error } = await run([pay, shows('layout', 'No connection')], { networkRules });
    expect([status, error]).toEqual(['broken', expect.stringContaining('needs "decryptHttps"')]);
  });

  test('a crash fails a test that names no app at all', async () => {
    device.start().open('shop://item/7');
    const { status, error } = await run([{ type: 'click', target: 'Crash' }], { app: undefined });
    expect([status, error]).toEqual(['failed', expect.stringContaining(`${shop} crashed`)]);
  });

  test('a code goes into a row of boxes, whether or not they pass the focus on', async () => {
    const { status, error } = await run([
      ...signIn('careful-boxes'),
      { type: 'sms' },
      { type: 'otp', target: { id: 'box', nth: 0 } },
      shows('greeting', 'Hello, careful-boxes'),
    ]);
    expect([status, error]).toEqual(['passed', undefined]);
  });

  test('an app that ends without a crash fails the step', async () => {
    const { status, error } = await run([
      item(),
      { type: 'longPress', target: 'Hang' },
      { type: 'assertHidden', target: 'Hang' },
    ]);
    expect([status, error]).toEqual(['failed', expect.stringContaining(`${shop} stopped running`)]);
  });

  test("a private runner keeps only the app's own lines of the log", async () => {
    const own = await startDevice(adb);
    own.install(shop);
    const personal = new Browsers({ isPersonal: true, device: own.serial });
    onTestFinished(async () => {
      await personal.close();
      await own.unplug();
      own.close();
    });
    const driver = await personal.open({
      engine: 'android',
      app: { package: shop, keepData: true },
    });
    own.note('I', 'Mail', 'A private letter', 'main', 77);
    const log = (await driver.device.log()).join();
    await driver.close();
    expect(log).toContain('Displayed');
    expect(log).not.toContain('private letter');
  });

  test('a crash fails a test that names its app only in a step', async () => {
    const { status, error } = await run(
      [
        { ...item(), app: shop },
        { type: 'click', target: 'Crash' },
        { type: 'assertHidden', target: 'Crash' },
      ],
      { app: undefined },
    );
    expect([status, error]).toEqual(['failed', expect.stringContaining(`${shop} crashed`)]);
  });

  test('a code goes from a message to a field, and shows nowhere', async () => {
    device.receiveSms('Shop', 'An old code is 111111');
    const pictures: Buffer[] = [];
    const steps = [
      ...signIn('careful@example.com'),
      { type: 'assertSMS', from: 'shop', value: 'Your code is' },
      { type: 'sms', from: 'Shop' },
      { type: 'otp', target: { id: 'code' } },
      { type: 'assertValue', target: { id: 'code' }, value: 'shown', allowFail: true, ...soon },
      shows('grouped', '•••••••'),
      { type: 'assertText', target: { id: 'digit', nth: 5 }, value: '•' },
      { type: 'click', target: 'Verify' },
      shows('greeting', 'Hello, careful@example.com'),
    ];
    const saveArtifact = async ({ name, contentType, data }) => {
      if (contentType === 'image/jpeg') pictures.push(data);
      return { name, contentType, url: data.toString('latin1'), size: 0 };
    };
    const result = await runTest(
      browsers,
      shopTest(steps),
      { engine: 'android', secrets },
      { saveArtifact },
    );
    expect([result.status, result.error]).toEqual(['passed', undefined]);
    expect(JSON.stringify(result)).toContain('The code has 6 digits');
    expect(JSON.stringify(result)).toContain('Displayed com.example.shop');
    for (const hidden of [code, password]) expect(JSON.stringify(result)).not.toContain(hidden);
    const pixels = await sharp(pictures[0]).raw().toBuffer();
    expect(pixels.some((red, at) => at % 3 === 0 && red > 200 && pixels[at + 1] < 100)).toBe(false);
  });

  test("what a device can't do is skipped by name, the rest runs, and the run is broken", async () => {
    device.guardsInbox = true;
    const steps = [
      { type: 'sms' },
      { type: 'hover', target: 'Welcome' },
      { type: 'assertURL', value: '' },
      { type: 'playAudio', clipId: 'a' },
      { type: 'recordAudio', ms: 100 },
    ];
    const { status, steps: results } = await run([...steps, shows('title', 'Welcome')]);
    expect([
      status,
      ...results.map((step) => /"\w+"/.exec(step.skipReason)?.[0] ?? step.status),
    ]).toEqual(['broken', '"messages"', '"mouse"', '"navigation"', '"sound"', '"sound"', 'passed']);
    await passes([{ type: 'sms', allowFail: true }, shows('title', 'Welcome')]);
    device.guardsInbox = false;
  });

  test('matinee run installs an APK, compares screens, heals a redesign, and refuses a lost button', async () => {
    await browsers.close();
    const [fill, fillPassword, click] = signIn();
    const steps = [
      { type: 'visualCheckpoint', target: { id: 'title' } },
      fill,
      fillPassword,
      { ...click, timeoutMs: 500 },
      shows('cart', 'Cart: empty'),
    ];
    writeFileSync(
      join(folder, 'shop.test.yaml'),
      formatTest(shopTest(steps, { app: undefined, apk: 'shop.apk' })),
    );
    async function runVersion(version: number) {
      await buildApk(join(folder, 'shop.apk'), version);
      const env = { MATINEE_SECRET_PASSWORD: password, MATINEE_FROZEN_FINGERPRINTS: undefined };
      await matinee(
        ['run', '.', '--no-video', '--capture-traffic', '--json', 'out.json'],
        env,
        folder,
      ).ended;
      const [{ status, error, resultData, artifacts }] = JSON.parse(
        readFileSync(join(folder, 'out.json'), 'utf8'),
      );
      expect(artifacts.map(({ name }) => name)).toContain('traffic.json');
      const results = resultData.extras.steps;
      return { status, error, visual: results[0].visual?.verdict, healed: results[3].healedWith };
    }
    expect(await runVersion(1)).toEqual({ status: 'passed', visual: 'new' });
    expect(readdirSync(folder, { recursive: true }).join()).toMatch(
      /-\w{8}\.android\.android\.png/,
    );
    expect(await runVersion(2)).toEqual({
      status: 'passed',
      visual: 'match',
      healed: 'text "Log in"',
    });
    expect(await runVersion(3)).toMatchObject({ status: 'failed', healed: undefined });
  });
});

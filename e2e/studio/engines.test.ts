import { chmodSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import which from 'which';
import { matinee } from '../platform/support/processes.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { startRecording } from './support/screen.ts';
import { expectAccessible, expectPage, useStudio } from './support/studio.ts';

describe.skipIf(lacks('WebKitWebDriver'))('a runner with two engines', async () => {
  const studio = useStudio({
    env: { MATINEE_RUNNER_UI_ENGINES: 'chromium,webkit:1,webdriver', WEBDRIVER_URL: '' },
  });
  const site = await serveSite({
    '/': '<meta name="viewport" content="width=device-width"><h1>Home</h1>',
    '/form': `<title>Booking</title><style>* { font: 20px sans-serif } label, a, iframe { display: block; margin: 12px }</style>
      <label>Note <input></label><label>Room <select><option>Single</option><option>Double</option></select></label>
      <iframe title="Terms" src="/terms"></iframe><a href="/">Done</a>`,
    '/halves':
      '<style>body { display: flex; margin: 0 } button { flex: 1; height: 400px }</style><button>Left</button><button>Right</button>',
    '/terms': '<label><input type="checkbox"> Agreed</label>',
  });
  afterAll(() => site.close());
  const home = { type: 'goto', url: site.url };
  const onlyChromium = {
    name: 'Home page',
    steps: [
      home,
      {
        type: 'assertScript',
        script: "'chrome' in window || /Chrome/.test(navigator.userAgent)",
        timeoutMs: 3000,
      },
    ],
  };
  const offered = async () =>
    (await studio.platform.api.get('/ui-tests/engines')).engines.map(({ engine }) => engine);
  const bothAreOffered = () => expect.poll(offered).toEqual(['chromium', 'webkit']);

  test('offers those that start, and says that nobody has another', async () => {
    const { api } = studio.platform;
    await bothAreOffered();
    const session = await api.call('POST', '/live-sessions', { engine: 'webdriver' });
    expect([session.status, session.body.error]).toEqual([
      409,
      expect.stringContaining('No runner with the engine webdriver is online'),
    ]);
  });

  test('the studio and the command show a run on both side by side', async () => {
    const { api } = studio.platform;
    await bothAreOffered();
    const taskId = await api.queue(onlyChromium, { engines: ['chromium', 'webkit'] });
    const page = await studio.open(`/ui/runs/uitest/${taskId}/report`);
    const table = page.getByRole('table', { name: 'Engines side by side' });
    await expectPage(table.getByRole('columnheader')).toHaveText(['Test', 'chromium', 'webkit']);
    await expectPage(table.getByText('Differs')).toBeVisible();
    const cells = table.getByRole('row', { name: /^Step 2/ }).getByRole('cell');
    await expectPage(cells.first().getByRole('img')).toHaveAccessibleName('Passed');
    await expectAccessible(page);
    await cells
      .last()
      .getByRole('link', { name: /Failed/ })
      .click();
    await expectPage(page.getByRole('group', { name: 'Summary' })).toContainText('webkit');

    using folder = scratchFolder({ 'home.test.yaml': onlyChromium });
    const { output } = await runIn(folder, ['.', '--engine', 'chromium,webkit', '--no-video']);
    expect(output).toMatch(
      /chromium +webkit\n.*\n.*\n +step 2: .* ✓ .* ✗ failed\s+The engines differ on 1 test/,
    );
  });

  test('a plan runs on each device, and an engine refuses what it lacks by name', async () => {
    const { api } = studio.platform;
    await bothAreOffered();
    const script =
      'innerWidth === (navigator.maxTouchPoints ? 412 : 800) && new Date(0).getHours() === 9';
    const { id } = await api.post('/ui-tests', {
      name: 'Screens',
      steps: [home, { type: 'assertScript', script }],
    });
    await api.post('/plans', {
      name: 'Screens',
      tests: { ids: [id] },
      engines: ['chromium', 'webkit'],
      viewports: ['800x600'],
      devices: ['Pixel 7'],
      emulation: { timezone: 'Asia/Tokyo' },
      recordVideo: false,
    });
    const { runs } = await api.verdict((await api.post('/plans/Screens/run', {})).taskId);
    expect(
      runs.map((run) => [run.engine, run.device ?? run.viewport, run.error ?? run.status]),
    ).toEqual([
      ['chromium', '800x600', 'passed'],
      ['webkit', '800x600', 'passed'],
      ['chromium', 'Pixel 7', 'passed'],
      [
        'webkit',
        'Pixel 7',
        'The emulation needs the capability "device", which the webkit engine lacks',
      ],
    ]);
  });

  test('a run on WebKit says that it is watched as snapshots', async () => {
    const { api } = studio.platform;
    await bothAreOffered();
    const steps = [home, { type: 'assertVisible', target: 'Never', timeoutMs: 110_000 }];
    const taskId = await api.queue({ steps }, { engine: 'webkit' });
    const page = await studio.open(`/ui/runs/uitest/${taskId}/report`);
    await expectPage(page.getByRole('region', { name: 'Screen' })).toContainText('as snapshots');
    await api.post(`/runner-tasks/${taskId}/cancel`);
    expect((await api.verdict(taskId)).status).toBe('cancelled');
  });

  test('a recording on WebKit shows snapshots, and replays on Chromium', async () => {
    const { api } = studio.platform;
    await bothAreOffered();
    const page = await studio.open('/ui/record');
    await page.getByRole('radiogroup', { name: 'Engine' }).getByText('WebKit').click();
    const screen = await startRecording(page, api, `${site.url}/form`);
    await expectPage(page.getByText('This engine shows snapshots')).toBeVisible();
    await screen.click({ label: 'Note' });
    await page.keyboard.type('Late, ok?');
    await screen.click({ role: 'combobox' });
    await page.getByRole('menuitem', { name: 'Double' }).click();
    await expectPage(screen.cards).toHaveCount(3);
    await screen.click({ role: 'checkbox', frame: { title: 'Terms' } });
    await screen.click({ role: 'link' });
    await expect
      .poll(screen.steps)
      .toMatchObject([
        { type: 'goto' },
        { type: 'fill', value: 'Late, ok?' },
        { type: 'select', value: 'Double' },
        { type: 'check', target: { frame: expect.anything() } },
        { type: 'click', target: { role: 'link', name: 'Done' } },
      ]);
    await expectAccessible(page);
    const steps = await screen.steps();
    await api.delete(screen.path);
    expect((await api.run({ baseUrl: site.url, steps })).status).toBe('passed');
  });

  test('a recording as a phone takes clicks where they are drawn, and its test keeps the device', async () => {
    const { api } = studio.platform;
    const page = await studio.open('/ui/record');
    await page.getByRole('button', { name: 'Device, place and time' }).click();
    await page.getByRole('combobox', { name: 'Device' }).fill('Pixel 7');
    await page.getByRole('option', { name: /^Pixel 7 ·/ }).click();
    await expectAccessible(page);
    const screen = await startRecording(page, api, `${site.url}/halves`);
    await expectPage(page.getByRole('img', { name: 'Live screen' })).toHaveAttribute(
      'width',
      '412',
    );
    // The page is laid out 980 pixels wide, and shown zoomed out.
    const box = await page.getByRole('img', { name: 'Live screen' }).boundingBox();
    await page.mouse.click(box.x + box.width * 0.75, box.y + 10);
    await expect
      .poll(screen.steps)
      .toMatchObject([{ type: 'goto' }, { target: { name: 'Right' } }]);
    const { uiTestId: id } = await api.post(`${screen.path}/save`, { name: 'On a phone' });
    await api.delete(screen.path);
    expect(await api.get(`/ui-tests/${id}`)).toMatchObject({ emulation: { device: 'Pixel 7' } });
  });

  test.skipIf(lacks('lightpanda'))(
    'the Runner Console installs an engine, which is then offered',
    async () => {
      const { api, url } = studio.platform;
      const lightpanda = which.sync('lightpanda');
      // Stand-ins for the package managers. The first installation fails, and the second links the real program.
      const programs = {
        'apt-get': '',
        python3: 'mkdir -p "$3/bin"; cp "$HOME/pip" "$3/bin"',
        pip: `if [ -e ~/tried ]; then ln -s ${lightpanda} "$(dirname "$0")"; else touch ~/tried; echo No network; exit 1; fi`,
      };
      using folder = scratchFolder(
        Object.fromEntries(
          Object.entries(programs).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]),
        ),
      );
      for (const name of Object.keys(programs)) chmodSync(join(folder.path, name), 0o755);
      const others = process.env
        .PATH!.split(delimiter)
        .filter((path) => path !== dirname(lightpanda));
      const runner = matinee(
        ['runner', '--console', '--url', url, '--engines', 'chromium,lightweight'],
        {
          HOME: folder.path,
          PATH: [folder.path, ...others].join(delimiter),
          MATINEE_TOKEN: (await api.as('runner')).token,
        },
      );
      try {
        const [address] = await runner.printed(/http:\S+#\S+(?=\n)/);
        const page = await studio.open(address, null);
        await expectPage(page.getByRole('status')).toHaveText('In the grid');
        await page.getByRole('button', { name: 'Install Lightweight' }).click();
        await expectPage(page.getByRole('alert')).toContainText('No network');
        await expectAccessible(page);
        await page.getByRole('button', { name: 'Install Lightweight' }).click();
        await expect.poll(offered).toContain('lightweight');
      } finally {
        await runner.stop();
      }
    },
  );
});

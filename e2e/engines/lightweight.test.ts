import { Browsers } from '@matinee/drivers';
import { pixelsInPicture } from '@matinee/testing/pixels';
import { otherInk, secretInk } from '@matinee/testing/planted-secret';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import {
  goto,
  guardedSites,
  holds,
  runSteps,
  signedIn,
  signIn,
  testTheBasics,
} from '../../libs/drivers/test/in-process.ts';
import { sitDown } from '../recording/person.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { chosenCases, runHardPages } from './hard-pages.ts';

describe.skipIf(lacks('lightpanda'))('the lightweight engine', async () => {
  const sites = await guardedSites();
  const browsers = new Browsers({ addressRule: sites.addressRule });
  afterAll(() => (sites.close(), browsers.close()));

  testTheBasics(browsers, 'lightweight', sites);

  test(
    'the hard pages give no false pass, and what it lacks is refused by name',
    { timeout: 900_000 },
    async () => {
      const expected = {
        'answered-dialogs': 'right',
        'covered-button': 'right',
        'cover-comes-with-the-pointer': 'right',
        'field-cuts-text': 'right',
        'frame-changes-origin': 'right',
        'hydration-in-two-stages': 'right',
        'nested-shadow-dom': 'right',
        'network-rules': 'right',
        'overlay-that-cannot-be-dismissed': 'right',
        'overridden-built-ins': 'right',
        'select-leaves-a-field-and-navigates': 'right',
        'toggles-of-every-kind': 'right',
        'typed-text-never-arrives': 'right',
        'websocket-echo': 'right',
        'error-at-the-end-of-a-chain': 'right',
        'write-answers-500': 'right',
        'beacon-answers-500': 'right',
        'transparent-parent': 'right',
        'storage-is-partitioned': 'refused: partitioned storage',
        'download-in-new-tab': 'refused: downloads',
        'drag-two-ways': 'refused: layout',
        'editor-with-own-model': 'refused: rich text',
        'hover-menu': 'refused: hover styles',
        'paste-gives-what-this-run-copied': 'refused: clipboard',
        'popup-hands-back': 'refused: tabs',
        'strict-csp': 'refused: Content Security Policy',
        'typed-sign-of-a-number': 'refused: unfinished numbers',
      };
      const judged = await runHardPages('lightweight', chosenCases(Object.keys(expected)));
      const outcomes = [...judged].map(([name, { outcome }]) => [name, outcome]);
      const count = (start: string) => outcomes.filter(([, each]) => each.startsWith(start)).length;
      console.log(
        `lightweight: ${count('right')} of ${judged.size} right, ${count('refused: ')} refused`,
      );
      expect(
        outcomes.filter(([name, outcome]) =>
          name in expected ? outcome !== expected[name] : outcome.includes('FALSE PASS'),
        ),
      ).toEqual([]);
    },
  );

  test('a sign-in is kept for an origin that the run has left', async () => {
    let saved;
    const steps = [goto(sites.site.url), signIn, goto(`http://localhost:${sites.site.port}/`)];
    await runSteps(browsers, 'lightweight', steps, {
      job: { keepSignIn: true },
      ports: { onSignIn: (state) => (saved = state) },
    });
    expect(saved.origins[0]).toMatchObject({
      origin: sites.site.url,
      localStorage: [{ name: 'l', value: '2' }],
      indexedDB: [{ stores: [{ records: [{ key: 'i', value: { n: 4 } }] }] }],
    });
  });

  test('fifty runs can each wait for a reply at the same time', async () => {
    const waiting: { end: () => void }[] = [];
    using site = await serveSite({
      '/': (_request, response) =>
        waiting.push(response) === 50 && waiting.forEach((each) => each.end('ok')),
    });
    const runs = Array.from({ length: 50 }, () =>
      runSteps(browsers, 'lightweight', [goto(site.url)]),
    );
    expect(new Set((await Promise.all(runs)).map(({ outcome }) => outcome))).toEqual(
      new Set(['passed']),
    );
  });

  test('an element that nothing could give a size is not visible, and a spinner is', async () => {
    using site = await serveSite({
      '/': '<style>* { padding: 0 } .spinner { height: 9px }</style><p id="error"></p><div class="spinner"></div>',
    });
    const steps = [
      goto(site.url),
      { type: 'assertHidden', target: '#error' },
      { type: 'assertVisible', target: '.spinner' },
    ];
    expect((await runSteps(browsers, 'lightweight', steps)).outcome).toBe('passed');
  });

  test('a step that needs pixels goes to Chromium, signed in and covered, and the report says so', async () => {
    using site = await serveSite({
      '/': `<body style="font: bold 40px sans-serif"><script type="module">
        const state = ${signedIn};
        if (state === 'c=1,2,3,4') document.body.innerHTML = '<p style="color: #0b0">Signed in</p><p style="color: #00f">' + localStorage.token;
      </script>`,
    });
    const steps = [
      goto('/blank'),
      signIn,
      { type: 'evaluate', script: 'localStorage.token = vars.key' },
      goto('/'),
      { type: 'visualCheckpoint', target: 'Signed in' },
      { type: 'visualCheckpoint' },
      holds("navigator.userAgent.includes('Lightpanda')"),
    ];
    using folder = scratchFolder({
      'a.test.json': { name: 'Account', baseUrl: site.url, vars: { key: '{{secret.KEY}}' }, steps },
    });
    const { results, output } = await runIn(
      folder,
      ['.', '--engine', 'lightweight', '--html', 'report.html'],
      { MATINEE_SECRET_KEY: 'Zq7plum-Xk4heron' },
    );
    const [{ status, error, artifacts, resultData }] = results;
    expect([status, error, resultData.extras.notes]).toEqual(['passed', undefined, undefined]);
    expect(resultData.extras.steps.map(({ engine }) => engine ?? '').join()).toBe(
      ',,,,chromium,chromium,',
    );
    expect(resultData.extras.unchecked[0]).toContain('covers an element');
    expect(output).toContain(
      'Step 5 was done in chromium, on a fresh load of the page with the same cookies and storage',
    );
    for (const report of [output, folder.read('report.html').toString()])
      expect(report).toContain('Not checked on the lightweight engine: ');
    const picture = folder.read(artifacts.find(({ name }) => name === 'step-6-actual.png').url);
    expect(await pixelsInPicture(picture, otherInk)).toBeGreaterThan(500);
    expect(await pixelsInPicture(picture, secretInk)).toBe(0);
  });

  test('--check-engines tells which tests end the same on it as on Chromium', async () => {
    using site = await serveSite({
      '/': '<button>Buy</button><div style="position: absolute; top: 0; width: 300px; height: 99px"></div>',
    });
    const tested = (name, step) => ({ name, baseUrl: site.url, steps: [goto('/'), step] });
    using folder = scratchFolder({
      'a.test.json': tested('Shows', { type: 'assertVisible', target: 'Buy' }),
      'b.test.json': tested('Covered', { type: 'click', target: 'Buy', timeoutMs: 500 }),
    });
    const { code, output } = await runIn(folder, ['.', '--check-engines', '--no-video']);
    expect(output).toContain('The same verdict on lightweight as on chromium: 1 of 2 tests');
    expect(output).toContain('= Shows passed on both');
    expect(output).toMatch(/≠ Covered: failed \(.*covered.*\) on chromium, passed on lightweight/);
    expect(code).toBe(1);
  });

  test('a live session opens in a real browser, and what it records replays on this one', async () => {
    using site = await serveSite({ '/': '<button onclick="this.textContent = 1">Count</button>' });
    await using person = await sitDown(browsers, { engine: 'lightweight', startUrl: site.url });
    await person.click('Count');
    const steps = [...(await person.test()).steps, { type: 'assertVisible', target: '1' }];
    expect((await runSteps(browsers, 'lightweight', steps, { baseUrl: site.url })).outcome).toBe(
      'passed',
    );
  });
});

// First lines that would mislead, if all that differs from the last pass were taken for a cause.
import { applyOverrides, generatedValue } from '@matinee/steps';
import { describe, expect, test } from 'vitest';
import { diagnose, type Examined, factsOf } from './index.ts';

const at = (index: number) => ({ phase: 'steps', path: [index] });
/** Each step takes 100 ms, so the request goes out during the one that it names. */
const request = (line: string, index: number, more = {}) => {
  const [method, path] = line.split(' ');
  const sent = { method, url: `https://blog.test${path}`, resourceType: 'fetch', count: 1 };
  return { ...sent, status: 200, durationMs: 5, atMs: index * 100 + 10, step: at(index), ...more };
};
const page = (path: string, index: number, more = {}) =>
  request(`GET ${path}`, index, { resourceType: 'document', ...more });

function tried(steps, { requests = [], logged = [], seed = '', name = 'Post', ...more }: any = {}) {
  const results = steps.map((step, index) => ({
    key: `${step.type}-${index}`,
    status: step.error ? 'failed' : 'passed',
    startMs: index * 100,
    durationMs: step.error ? 10_000 : 100,
    ...step,
  }));
  const status = steps.some(({ error }) => error) ? 'failed' : 'passed';
  return {
    result: { id: status, name, status, resultData: { extras: { steps: results, seed } } },
    records: {
      console: { entries: logged, dropped: 0 },
      network: { entries: [page('/', 0), ...requests], dropped: 0 },
    },
    ...more,
  } as Examined;
}
const lead = (failure: Examined, pass?: Examined) => diagnose(failure, pass).cause.headline;

const open = { type: 'goto', title: 'Go to /' };
const fill = { type: 'fill', title: 'Fill field "Title"' };
const save = { type: 'click', title: 'Click button "Save"' };
const publish = { type: 'click', title: 'Click button "Publish"' };
const noPublish = {
  ...publish,
  subject: 'button "Publish"',
  error: 'Expected to click button "Publish", but nothing on the page matches it',
};
const missing = 'Button "Publish" is now missing';
const [passing, failing] = [
  [open, fill, publish],
  [open, fill, noPublish],
];

describe('an autosave is not blamed for a removed button', () => {
  const autosave = (more = {}) =>
    request('PUT /api/draft', 2, { atMs: 3000, isPolled: true, ...more });

  test('when it is refused and the page logs that, though it is told as another lead', () => {
    const logged = [{ level: 'error', text: 'Not saved', uncaught: true, atMs: 3010, step: at(2) }];
    const failure = tried(failing, { requests: [autosave({ status: 409 })], logged });
    const { cause, otherCauses } = diagnose(failure, tried(passing));
    expect(cause.headline).toBe(missing);
    expect(otherCauses[0]!.headline).toBe('PUT /api/draft now answers 409');
  });

  test('when it fails the step before', () => {
    const error = 'PUT https://blog.test/api/draft answered 500. If the test expects that';
    const requests = [autosave({ status: 500 })];
    const failure = tried([open, { ...fill, error, durationMs: 100 }, noPublish], { requests });
    expect(lead(failure, tried(passing))).toBe(missing);
  });

  test('when it happened to go out in the pass alone', () => {
    const requests = [autosave({ step: at(1), atMs: 110 })];
    expect(lead(tried(failing), tried(passing, { requests }))).toBe(missing);
  });

  test('when a load set it off in the pass alone', () => {
    const requests = [request('POST /api/settings', 1, { setOffBy: at(0) })];
    expect(lead(tried(failing), tried(passing, { requests }))).toBe(missing);
  });

  test('when typing set it off, and the button was there before it', () => {
    const debounced = (status: number) => ({
      requests: [autosave({ status, atMs: 298, isPolled: undefined, setOffBy: at(1) })],
    });
    expect(lead(tried(failing, debounced(409)), tried(passing, debounced(200)))).toBe(missing);
  });

  test("but a click's own write is, as are a page's first read and a poll that a check waits for", () => {
    const leadFor = (line: string, index: number, more, last = {}) => {
      const sent = (status: number) => ({ requests: [request(line, index, { status, ...more })] });
      const pass = tried([open, save, { ...publish, ...last }], sent(200));
      return lead(tried([open, save, noPublish], sent(403)), pass);
    };
    expect([
      leadFor('POST /api/posts', 1, { setOffBy: at(1) }),
      leadFor('GET /api/rights', 0, { isPolled: true }),
      leadFor('GET /api/job', 2, { isPolled: true, atMs: 2100 }, { durationMs: 2000 }),
    ]).toEqual([
      'POST /api/posts now answers 403',
      'GET /api/rights now answers 403',
      'GET /api/job now answers 403',
    ]);
  });
});

describe('a generated value', () => {
  const slugOf = (name: string, seed: string) =>
    generatedValue(name, { seed, now: new Date() })!.toLowerCase().replace(' ', '-');
  function ledTo(path: string, steps, more = {}) {
    const requests = [
      page('/new', 1, { status: 302, responseHeaders: { location: path } }),
      page(path, 1),
    ];
    const last = { ...steps[2], page: { url: `https://blog.test${path}`, alerts: [] } };
    return tried([open, save, last], { requests, ...more });
  }

  test.for(['random.word', 'random.name'])('such as {{%s}} makes no other address', (name) => {
    const { randomNames } = factsOf({
      test: { name: 'Post', vars: { title: `Story {{ ${name} }}` }, steps: [] },
      subflows: {},
    });
    const story = (seed: string, steps) =>
      ledTo(`/story-${slugOf(name, seed)}/`, steps, { seed, randomNames });
    const { cause, otherCauses } = diagnose(story('b', failing), story('a', passing));
    expect([cause.headline, otherCauses]).toEqual([missing, []]);
  });

  test.for([
    ['/story/', '/story-2/', missing],
    ['/d/V1StGXR8_Z5jdHi6B-myT', '/d/x9Uakgb_J5m9g-aJDMbcJ', missing],
    ['/story/', '/welcome/', 'GET /new now redirects to /welcome/'],
  ])("of the app's is told from a change: %s, then %s", ([then, now, line]) => {
    expect(lead(ledTo(now!, failing), ledTo(then!, passing))).toBe(line);
  });
});

describe('"The test changed"', () => {
  const written = (subflow: string, storageStateId: string, value = 'a') => ({
    test: {
      name: 'Post',
      baseUrl: 'https://blog.test',
      steps: [
        { type: 'goto', url: 'https://blog.test/new' },
        { type: 'use', test: subflow },
        { type: 'switchUser', user: 'ada', storageStateId },
      ],
    },
    subflows: { [subflow]: { name: 'Title', steps: [{ type: 'fill', target: 'Title', value }] } },
  });
  const revisionOf = (script, baseUrl?: string) =>
    factsOf(applyOverrides(script, { baseUrl })).revision;

  test('is not said for another deployment, folder or sign-in', () => {
    const revision = revisionOf(written('a.yaml', '1'));
    expect(revisionOf(written('tests/a.yaml', '2'), 'http://localhost:3000/next')).toBe(revision);
    expect(revisionOf(written('a.yaml', '1', 'b'))).not.toBe(revision);
  });

  test('does not lead with what the app or the environment did to the steps of an edited test', () => {
    const on = (host: string, steps, revision: string) =>
      tried([{ ...open, title: `Go to https://${host}/new` }, ...steps], {
        revision,
        settings: { 'base URL': `https://${host}` },
      });
    const last = { key: 'publish' };
    const pass = on(
      'blog.test',
      [fill, { ...save, status: 'skipped' }, { ...publish, ...last }],
      '1',
    );
    const failure = on(
      'next.test',
      [{ ...fill, status: 'skipped' }, save, { ...noPublish, ...last }],
      '2',
    );
    expect(lead(failure, pass)).toBe(missing);
  });
});

describe('changed screens', () => {
  const changed = (title: string, ...regions) => ({
    type: 'visualCheckpoint',
    title,
    error: `The screen differs from its baseline: 1% of it changed, at ${regions[0].element}`,
    visual: { verdict: 'diff', size: { width: 1280, height: 720 }, regions },
  });
  const region = (element: string | undefined, y: number, width = 90) => ({
    element,
    x: 0,
    y,
    width,
    height: 60,
  });
  const causesIn = (...steps) =>
    new Set(
      steps.map((step, index) => diagnose(tried([open, step], { name: `${index}` })).signature),
    ).size;

  test('have one cause where one part changed, whatever the checkpoints are called', () => {
    const names = ['Home', 'Cart', 'Help'];
    for (const part of [
      () => region('link "Sign in"', 20),
      (name: string) => region(`<header>Shop ${name}</header>`, 0, 1280),
      (name: string) => region(`<div id="header-${name}">Shop</div>`, 0, 1280),
    ])
      expect(
        causesIn(...names.map((name) => changed(name, region(`<p>${name}</p>`, 300), part(name)))),
      ).toBe(1);
  });

  test('have one each where different parts did, though the checkpoints are called alike', () => {
    const parts = [
      'button "Pay"',
      '<p>Total 41</p>',
      '<p>Total 77</p>',
      '<body>',
      '<body>',
      undefined,
    ];
    expect(causesIn(...parts.map((part) => changed('Checkpoint', region(part, 300))))).toBe(6);
  });

  test('of one run are told once for each part', () => {
    const parts = ['link "Home"', 'link "Home"', 'button "Pay"'];
    const { otherCauses } = diagnose(tried(parts.map((part) => changed(part, region(part, 20)))));
    expect(otherCauses.map(({ headline }) => headline)).toEqual([expect.stringMatching(/"Pay"$/)]);
  });
});

test('a near miss is in the first line, and is no part of the signature', () => {
  const actual = 'nothing on the page matches it. The closest is link "Publish"';
  const { cause, signature } = diagnose(tried([open, fill, { ...noPublish, actual }]));
  expect(cause.headline).toBe('Button "Publish" is missing. The closest is link "Publish"');
  expect(signature).toBe(diagnose(tried(failing)).signature);
});

test('a page that hangs in a script is told from a server that hangs', () => {
  const leadFor = (status: number | undefined, shown?: object) => {
    const html = { responseHeaders: { 'content-type': 'text/html' } };
    const requests = [page('/new', 0, { status, durationMs: undefined, ...html })];
    const error = "https://blog.test/new didn't load within 10000 ms";
    const pass = tried([open], { requests: [page('/new', 0, html)] });
    return lead(tried([{ ...open, error, page: shown }], { requests }), pass);
  };
  const late = "GET /new now doesn't answer in time";
  expect(leadFor(200)).toBe('A script now hangs the page at /new');
  expect(leadFor(undefined)).toBe(late);
  expect(leadFor(200, { url: 'https://blog.test/new', alerts: [] })).toBe(late);
});

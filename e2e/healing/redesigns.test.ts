// Recordings made on an old release of an app, replayed on one that was redesigned.
import { Browsers } from '@matinee/drivers';
import { fingerprintsFor, withTaken } from '@matinee/heal';
import { decidingStep, healsIn } from '@matinee/results';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { appsInstalled, serveNodeRed, servePages } from '../apps/serve.js';
import { type Person, runTest, sitDown } from '../recording/person.ts';
import { deploy, flows } from './node-red-flows.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

/** A healed step on a page with a socket takes all its time first, so `test:all` has one flow. npm run test:healing has all. */
const chosen = Object.entries(flows).slice(0, process.env.MATINEE_TEST_HEALING ? undefined : 1);
const timeoutMs = 2000;

async function nodeRed(name: string) {
  const server = await serveNodeRed(undefined, name);
  const { url } = server;
  return {
    url,
    /** What is deployed, without the ids and places that differ each time. */
    async deployed() {
      const nodes = await (await fetch(`${url}/flows`)).json();
      const byId = (id) => nodes.find((node) => node.id === id);
      // Later releases number the debug nodes that they place.
      const nameOf = (node) =>
        `${node.type} ${(node.label ?? node.name ?? '').replace(/^debug \d+$/, '')}`;
      return nodes
        .map((node) =>
          [
            nameOf(node),
            node.z && nameOf(byId(node.z)),
            node.wires?.flat().map(byId).map(nameOf),
          ].join(' | '),
        )
        .toSorted();
    },
    clear: () =>
      fetch(`${url}/flows`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '[]',
      }),
    close: () => server.close(),
  };
}

describe('recorded on Node-RED 0.20.8, and replayed on 4.1', { skip: !appsInstalled }, () => {
  let old, current;
  beforeAll(async () => {
    [old, current] = await Promise.all([nodeRed('node-red-0'), nodeRed('node-red')]);
  });
  beforeEach(() => Promise.all([old.clear(), current.clear()]));
  afterAll(() => Promise.all([old?.close(), current?.close()]));

  test.for(chosen)('a flow that %s does the same', async ([, use]) => {
    await using person = await sitDown(browsers, { startUrl: old.url });
    await use(person);
    await deploy(person);
    const { steps, ...recording } = await person.test();

    await old.clear();
    const recorded = person.fingerprints()[''];
    const passed = await runTest(
      browsers,
      { ...recording, steps },
      { fingerprints: { '': recorded } },
    );
    expect(passed.error).toBeUndefined();
    const withEffects = withTaken(recorded, passed.resultData.extras.fingerprints['']);

    const loaded = {
      type: 'assertVisible',
      target: { role: 'link', name: 'Flow 1' },
      timeoutMs: 60_000,
    };
    const result = await runTest(
      browsers,
      {
        ...recording,
        baseUrl: current.url,
        timeoutMs,
        steps: [
          { ...steps[0], timeoutMs: 60_000 },
          loaded,
          ...steps.slice(1, -1),
          { ...steps.at(-1), timeoutMs: 60_000 },
        ],
      },
      { fingerprints: { '': fingerprintsFor({ ...recording, steps }, withEffects) } },
    );
    expect([result.status, result.error]).toEqual(['passed', undefined]);
    expect(healsIn(result).length).toBeGreaterThan(0);
    expect(await current.deployed()).toEqual(await old.deployed());
  });
});

// In 3, "Try it out" only unlocks the form that it used to send. These have no assertion after it, so
// only a refusal to heal can fail them.
describe('recorded on Swagger UI 2, and replayed on 3', { skip: !appsInstalled }, () => {
  async function replayed(
    summary: string,
    call: string,
    use: (person: Person) => Promise<unknown>,
    isOpened = false,
  ) {
    const pages = await servePages();
    await using _pages = { [Symbol.asyncDispose]: async () => pages.close() };
    await using person = await sitDown(browsers, { startUrl: `${pages.url}/swagger-ui/2.html` });
    // What is sliding open has its place already, but takes no click.
    const slid = { type: 'assertScript', script: '$(":animated").length === 0', timeoutMs: 60_000 };
    await person.see({ css: '.footer h4' });
    await person.input({ step: slid, record: false });
    await person.click(summary);
    await person.input({ step: slid, record: false });
    await use(person);
    await expect.poll(() => pages.calls).toEqual([call]);
    const { steps, ...recording } = await person.test();

    pages.calls.length = 0;
    const opening = [
      { type: 'goto', url: '/swagger-ui/3.html' },
      { type: isOpened ? 'click' : 'assertVisible', target: summary },
      ...(isOpened ? [{ type: 'assertVisible', target: 'Try it out' }] : []),
    ].map((step) => ({ ...step, timeoutMs: 60_000 }));
    const result = await runTest(
      browsers,
      { ...recording, timeoutMs, steps: [...opening, ...steps.slice(isOpened ? 2 : 1)] },
      { fingerprints: person.fingerprints() },
    );
    return {
      status: result.status,
      calls: pages.calls,
      refusal: decidingStep(result)?.step.healRefusal,
    };
  }

  test('a call fails, and sends nothing', async () => {
    const outcome = await replayed('Read a book', 'GET /echo/books/walden', async (person) => {
      await person.click({ css: '#library_getBook_content input[name=id]' });
      await person.type('walden');
      await person.click({ css: '#library_getBook_content .submit' });
    });
    expect(outcome).toMatchObject({ status: 'failed', calls: [] });
  });

  test('with its operation opened for it, it still refuses the button of the same name', async () => {
    const step = { type: 'click', target: { role: 'button', name: 'Try it out!' } };
    const outcome = await replayed(
      'List the shelves',
      'GET /echo/shelves',
      (person) => person.input({ step }),
      true,
    );
    expect(outcome).toMatchObject({ status: 'failed', calls: [] });
    expect(outcome.refusal.nearest[0]).toMatchObject({
      description: expect.stringContaining('Try it out'),
      veto: "doesn't send a form",
    });
  });
});

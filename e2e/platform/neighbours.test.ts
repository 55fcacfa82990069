import type { Api } from '@matinee/testing/api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, serveApp } from './support/app.ts';
import { editorOf, heavyInputs, heavyPages, startBystander } from './support/heavy-inputs.ts';
import { type Platform, startPlatform } from './support/platform.ts';

let platform: Platform;
let app: App;
let heavy: Api;
let bystander: Api;

beforeAll(async () => {
  [app, platform] = await Promise.all([serveApp(heavyPages), startPlatform()]);
  heavy = await editorOf(platform.api, 'heavy');
  bystander = await editorOf(platform.api, 'bystander');
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

const passed = { status: 'passed', tries: [{ attempts: 1 }] };
const outcomes: Record<keyof typeof heavyInputs, object> = {
  'a package with a long YAML list': {
    status: 400,
    body: { error: expect.stringMatching(/^a\.test\.yaml: .*too large/) },
  },
  'a run of many rows and 200 steps, then cancelled': { status: 'cancelled' },
  'a run of very many steps, then read': passed,
  'a glob with many stars': passed,
  'a regular expression that backtracks': passed,
  'an upload of two large files': passed,
  'a page that logs many lines': passed,
  'NATS killed during a live action': { status: 200, visits: 1 },
};

test.skipIf(process.platform !== 'linux').each(Object.keys(heavyInputs))(
  "%s leaves another namespace's run alone",
  { timeout: 300_000 },
  async (name) => {
    const { send, size } = heavyInputs[name];
    const finish = await startBystander(bystander, app);
    const outcome = await send({ api: heavy, app, platform }, size);
    expect(await finish()).toMatchObject({ ...passed, starts: 1 });
    expect(outcome).toMatchObject(outcomes[name]);
  },
);

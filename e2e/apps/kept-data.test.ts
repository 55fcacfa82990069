// The wiki keeps what each run writes, so a replay meets the pages of the recording and of earlier replays.
import { Browsers } from '@matinee/drivers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runTest, sitDown } from '../recording/person.ts';
import { appsInstalled, serveTiddlyWiki } from './serve.js';
import { wikiFlows } from './wiki-flows.ts';

describe.skipIf(!appsInstalled)('a recording on TiddlyWiki replays unedited, twice', () => {
  const browsers = new Browsers();
  let wiki: Awaited<ReturnType<typeof serveTiddlyWiki>>;
  beforeAll(async () => void (wiki = await serveTiddlyWiki()));
  afterAll(() => Promise.all([wiki.close(), browsers.close()]));

  async function record(name: string) {
    await using person = await sitDown(browsers, { startUrl: wiki.url });
    await wikiFlows[name](person);
    return await person.test();
  }

  async function pageCount(): Promise<number> {
    const reply = await fetch(`${wiki.url}/recipes/default/tiddlers.json`);
    return ((await reply.json()) as unknown[]).length;
  }

  test.for(Object.keys(wikiFlows))('%s', async (name) => {
    const recording = await record(name);
    const before = await pageCount();
    for (const seed of [`first ${name}`, `second ${name}`]) {
      const { status, error } = await runTest(browsers, recording, { seed });
      expect([status, error]).toEqual(['passed', undefined]);
    }
    // Each flow leaves one page. A replay that worked on an older run's page would leave none, or two.
    expect(await pageCount()).toBe(before + 2);
  });
});

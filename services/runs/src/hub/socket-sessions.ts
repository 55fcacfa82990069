import type { IncomingHttpHeaders } from 'node:http';
import { createRequire } from 'node:module';
import type { HubSession } from '@matinee/contracts';
import { Refusal } from '@matinee/service-kit';
import { type WantedSession, wantedSession } from './capabilities.ts';

export type SocketQuery = Record<string, string | string[]>;

/** A Chromium session for a client that only opens a socket, and so has its options in the address. */
export function wantedOverSocket(
  socketOnly: HubSession['socketOnly'],
  { name, branch, commit, video, label = [] }: SocketQuery,
): WantedSession {
  const labels: unknown = Object.fromEntries([label].flat().map((pair) => pair.split(/=(.*)/s, 2)));
  const options = { name, branch, commit, labels, video: video !== 'false' };
  const wanted = wantedSession({ capabilities: { alwaysMatch: { 'matinee:options': options } } });
  return { ...wanted, hub: { ...wanted.hub, socketOnly } };
}

const releaseIn = (text = ''): string | undefined =>
  /^(?:Playwright\/)?(\d+\.\d+)\./.exec(text)?.[1];

/** Playwright's protocol holds only within one minor version. */
export function demandOurPlaywright(headers: IncomingHttpHeaders): void {
  const { version } = createRequire(import.meta.url)('playwright-core/package.json') as {
    version: string;
  };
  const [ours, theirs = 'unknown'] = [releaseIn(version), releaseIn(headers['user-agent'])];
  if (theirs !== ours)
    throw new Refusal(
      428,
      'session not created',
      `This address serves Playwright ${ours}, and the client's version is ${theirs}. Any version can use the grid: drop the connect option, and set SELENIUM_REMOTE_URL to the address that ends in /wd/hub.`,
    );
  if ((headers['x-playwright-browser'] ?? 'chromium') !== 'chromium')
    throw new Refusal(400, 'session not created', 'This address serves only Chromium');
}

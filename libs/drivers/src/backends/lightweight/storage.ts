import type { OriginStorage } from '@matinee/probe';
import type { StorageState } from '@matinee/steps';
import type { Cdp } from './connection.ts';
import type { LightTab, LightWorld } from './tab.ts';

/** An empty page that the driver serves itself, on any origin. */
export const emptyPath = '/__matinee/empty';

export const emptyPage = {
  responseCode: 200,
  responseHeaders: [{ name: 'content-type', value: 'text/html' }],
  body: btoa('<!doctype html>'),
};

/** Resolves with the frame that `go` takes to an address. */
async function frameAt(
  tab: LightTab,
  url: string,
  go: () => Promise<unknown>,
): Promise<LightWorld> {
  const arrived = new Promise<string>((resolve) => {
    const onNavigated = ({ frame }: { frame: { id: string; url: string } }): void => {
      if (frame.url !== url) return;
      tab.cdp.off('Page.frameNavigated', onNavigated);
      resolve(frame.id);
    };
    tab.cdp.on('Page.frameNavigated', onNavigated);
  });
  await go();
  return tab.worldOf(await tab.whileStill('', arrived));
}

/** Storage is reached only from a page of its origin. A frame is one, as this engine doesn't partition it. */
async function storageOf(tab: LightTab, origin: string): Promise<OriginStorage> {
  const page = await tab.mainWorld();
  if (URL.parse(tab.url)?.origin === origin) return page.ask('readStorage');
  const url = `${origin}${emptyPath}`;
  const add = `function (src) {
    globalThis.matineeFrame = Object.assign(document.createElement('iframe'), { src });
    document.documentElement.append(matineeFrame);
  }`;
  const frame = await frameAt(tab, url, () => page.run(add, [url]));
  return frame
    .ask('readStorage')
    .finally(() => page.run('function () { matineeFrame.remove(); }', []));
}

export async function cookiesOf(cdp: Cdp): Promise<StorageState['cookies']> {
  const { cookies } = await cdp.send('Storage.getCookies');
  return cookies.map(
    ({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' }) => ({
      name,
      value,
      domain,
      path,
      expires: expires > 0 ? expires : -1,
      httpOnly,
      secure,
      sameSite,
    }),
  );
}

export async function setCookies(cdp: Cdp, cookies: StorageState['cookies']): Promise<void> {
  // With a `domain`, a cookie would also go to the hosts below it.
  const given = cookies.map(
    ({ name, value, domain, path, expires, httpOnly, secure, sameSite }) => ({
      name,
      value,
      path,
      httpOnly,
      secure,
      sameSite,
      expires: expires < 0 ? undefined : expires,
      ...(domain.startsWith('.')
        ? { domain }
        : { url: `http${secure ? 's' : ''}://${domain}${path}` }),
    }),
  );
  if (given.length > 0) await cdp.send('Storage.setCookies', { cookies: given });
}

const visited = new WeakMap<LightTab, Set<string>>();

export function noteOrigins(tab: LightTab): void {
  const origins = visited.get(tab) ?? new Set();
  visited.set(tab, origins);
  tab.cdp.on('Page.frameNavigated', ({ frame }) => {
    if (/^https?:/.test(frame.url)) origins.add(new URL(frame.url).origin);
  });
}

export async function saveStorage(tab: LightTab): Promise<StorageState> {
  const origins: OriginStorage[] = [];
  for (const origin of visited.get(tab) ?? []) origins.push(await storageOf(tab, origin));
  return { cookies: await cookiesOf(tab.cdp), origins };
}

/** Call it before the first navigation. */
export async function restoreStorage(
  tab: LightTab,
  { cookies, origins }: StorageState,
): Promise<void> {
  const { cdp } = tab;
  await setCookies(cdp, cookies);
  const wanted = origins.filter(({ origin }) => /^https?:\/\//.test(origin));
  if (wanted.length === 0) return;
  visited.set(tab, new Set(wanted.map(({ origin }) => origin)));
  const serve = ({ requestId }: { requestId: string }): void =>
    void cdp.send('Fetch.fulfillRequest', { requestId, ...emptyPage }).catch(() => {});
  cdp.on('Fetch.requestPaused', serve);
  await cdp.send('Fetch.enable');
  const open = (url: string): Promise<LightWorld> =>
    frameAt(tab, url, () => cdp.send('Page.navigate', { url }));
  for (const storage of wanted)
    await (await open(`${storage.origin}${emptyPath}`)).ask('writeStorage', storage);
  await open('about:blank');
  cdp.off('Fetch.requestPaused', serve);
  await cdp.send('Fetch.disable');
}

import { buffer } from 'node:stream/consumers';
import { databasesGlobal, databasesSource } from '@matinee/probe';
import { AppFault, type HttpRequest, type Reply } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import { ignore } from '../../base/errors.ts';
import { lowerCased } from '../../network/rules/decide.ts';
import type { Browser } from './browser.ts';
import type { WebDriverClient } from './client.ts';
import type { InterceptingProxy } from './proxy/intercepting-proxy.ts';

type Cookie = StorageState['cookies'][number];
type Entries = StorageState['origins'][number]['localStorage'];

function headerFor({
  name,
  value,
  domain,
  path,
  expires,
  httpOnly,
  secure,
  sameSite,
}: Cookie): string {
  return [
    `${name}=${value}`,
    `Path=${path}`,
    `SameSite=${sameSite}`,
    domain.startsWith('.') && `Domain=${domain}`,
    expires > 0 && `Expires=${new Date(expires * 1000).toUTCString()}`,
    httpOnly && 'HttpOnly',
    secure && 'Secure',
  ]
    .filter(Boolean)
    .join('; ');
}

const notPlain = 'A sign-in with more than JSON in its databases';

const databases = <Value>(
  client: WebDriverClient,
  method: 'save' | 'restore',
  given?: string,
): Promise<Value> =>
  client.execute(`${databasesSource};return ${databasesGlobal}.${method}(arguments[0])`, given);

/** WebDriver reaches only the storage of the page that it is on, so each origin gets a visit. */
export async function restoreStorage(
  { tab, session }: Browser,
  { cookies, origins }: StorageState,
): Promise<void> {
  const { proxy } = session;
  if (!proxy) throw session.lacking('storage', 'A saved sign-in');
  const sites = new Map<string, string[]>();
  for (const cookie of cookies) {
    const site = `${cookie.secure ? 'https' : 'http'}://${cookie.domain.replace(/^\./, '')}/`;
    sites.set(site, [...(sites.get(site) ?? []), headerFor(cookie)]);
  }
  await tab.inTurn(async (client) => {
    for (const [site, headers] of sites) await proxy.blankPages.visit(client, site, headers);
    for (const { origin, localStorage, sessionStorage = [], indexedDB = [] } of origins) {
      if (!/^https?:\/\//.test(origin)) continue;
      await proxy.blankPages.visit(client, origin);
      await client.execute(
        `for (const { name, value } of arguments[0]) localStorage.setItem(name, value);
        for (const { name, value } of arguments[1]) sessionStorage.setItem(name, value);`,
        localStorage,
        sessionStorage,
      );
      if (indexedDB.length > 0 && !(await databases(client, 'restore', JSON.stringify(indexedDB))))
        throw session.lacking('IndexedDB', notPlain);
    }
  });
}

export async function saveStorage(
  browser: Browser,
  proxy: InterceptingProxy,
): Promise<StorageState> {
  const cookies = new Map<string, Cookie>();
  const origins = new Map<string, StorageState['origins'][number]>();
  await browser.inHiddenWindow(async (client) => {
    for (const place of proxy.places) {
      await proxy.blankPages.visit(client, place);
      for (const given of await client.get<(Cookie & { expiry?: number })[]>('/cookie')) {
        const { name, value, domain, path, expiry = -1, httpOnly, secure } = given;
        // WebKit reports a cookie that names no policy as None, which others take only if it is secure.
        const sameSite = given.sameSite === 'None' && !secure ? 'Lax' : (given.sameSite ?? 'Lax');
        const cookie = { name, value, domain, path, expires: expiry, httpOnly, secure, sameSite };
        cookies.set(JSON.stringify([name, domain, path]), cookie);
      }
      const localStorage = await client.execute<Entries>(
        'return Object.entries(localStorage).map(([name, value]) => ({ name, value }))',
      );
      const { origin } = new URL(place);
      const saved = await databases<string | null>(client, 'save');
      if (saved === null) throw browser.session.lacking('IndexedDB', notPlain);
      const indexedDB = JSON.parse(saved) as unknown[];
      if (localStorage.length + indexedDB.length > 0)
        origins.set(origin, { origin, localStorage, indexedDB });
    }
  });
  // Each tab has its own sessionStorage. The current one is read last, and so wins.
  for (const tab of [...browser.tabs.filter((other) => other !== browser.tab), browser.tab]) {
    const sessionStorage = await tab.top.call('sessionStorage').catch(ignore);
    const origin = URL.parse(tab.url)?.origin ?? 'null';
    if (sessionStorage?.length && origin !== 'null')
      origins.set(origin, { origin, localStorage: [], ...origins.get(origin), sessionStorage });
  }
  return { cookies: [...cookies.values()], origins: [...origins.values()] };
}

/** The browser sends its cookies for the address to one blank page, and takes the new ones from another. */
export async function sendAsUser(
  browser: Browser,
  proxy: InterceptingProxy,
  request: HttpRequest,
): Promise<Reply> {
  const { method, url, body, timeoutMs } = request;
  try {
    return await browser.inHiddenWindow(async (client) => {
      const { cookie, 'user-agent': agent } = await proxy.blankPages.visit(client, url);
      const headers = {
        accept: '*/*',
        ...(agent && { 'user-agent': agent }),
        ...(cookie && { cookie }),
        ...lowerCased(request.headers),
      };
      const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
      const answer = await proxy.http.send(new URL(url), { method, headers, signal }, body);
      const content = await buffer(answer.body);
      const cookies = answer.headers['set-cookie']?.split('\n');
      if (cookies) await proxy.blankPages.visit(client, url, cookies);
      return {
        status: answer.status,
        headers: answer.headers,
        body: () => Promise.resolve(content),
      };
    });
  } catch (error) {
    browser.session.lost.signal.throwIfAborted();
    throw new AppFault(`${method} ${url} got no answer: ${proxy.http.proxies.explain(error, url)}`);
  }
}

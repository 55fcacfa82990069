import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { emulated } from '@matinee/steps';
import type { Browser } from 'playwright-core';
import {
  RemoteContexts,
  hasContexts,
  lacksFor,
  SingleContext,
} from '../backends/playwright/cdp/attached.ts';
import { cdpDialect, cdpFacets } from '../backends/playwright/cdp/dialect.ts';
import { launchedWith, openDriver } from '../backends/playwright/driver.ts';
import { playwright } from '../backends/playwright/library.ts';
import { causeOf, ignore } from '../base/errors.ts';
import {
  afterClose,
  type CdpEndpoint,
  type Launched,
  type Launcher,
  type LaunchSettings,
} from '../base/launcher.ts';
import { createLock } from '../base/lock.ts';
import { ProxyChain } from '../network/proxy-chain.ts';

const reachMs = 10_000;

function endpointOf({ cdp }: LaunchSettings): CdpEndpoint | undefined {
  const { MATINEE_RUNNER_CDP_ENDPOINT, MATINEE_RUNNER_CDP_TOKEN, MATINEE_RUNNER_CDP_OWN_NETWORK } =
    process.env;
  const url = cdp?.url ?? MATINEE_RUNNER_CDP_ENDPOINT;
  if (!url) return undefined;
  return {
    url,
    token: MATINEE_RUNNER_CDP_TOKEN,
    hasOwnNetwork: /^(1|true)$/.test(MATINEE_RUNNER_CDP_OWN_NETWORK ?? ''),
    ...cdp,
  };
}

async function attach({ url, token }: CdpEndpoint): Promise<Browser> {
  const address = URL.parse(url);
  if (!address || !/^(https?|wss?):$/.test(address.protocol))
    throw new Error('A CDP endpoint is an http://, https://, ws:// or wss:// address');
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  // The rest of the address often holds a key.
  return playwright()
    .chromium.connectOverCDP(url, { headers })
    .catch((error: unknown) => {
      // A phone's relay says why it refuses in the body of its answer.
      const cause = /"error":"(.+?)","code"/.exec(String(error))?.[1] ?? causeOf(error);
      throw new Error(
        `The browser at ${address.host} couldn't be attached to: ${cause.replaceAll(/\b(https?|wss?):\/\/\S+/g, address.host)}`,
      );
    });
}

/** An endpoint on our loopback can still be a tunnel or a container, so the browser is asked to call us. */
async function reachesOurProxy(browser: Browser, { url }: CdpEndpoint): Promise<boolean> {
  if (!/^(localhost|127\.[\d.]+|\[::1])$/.test(new URL(url).hostname)) return false;
  let isReached = false;
  const server = createServer((_request, response) => response.end(String((isReached = true))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxies = await ProxyChain.open(undefined);
  const context = await browser.newContext({ proxy: proxies.proxy });
  const own = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await context
    .newPage()
    .then((page) => page.goto(own, { timeout: reachMs }))
    .catch(ignore);
  await Promise.all([context.close(), proxies.close()]);
  server.close().closeAllConnections();
  return isReached;
}

/** Its downloads stay on its own machine. */
const withoutDownloads = { downloads: undefined };

function withContexts(browser: Browser): Launched {
  return {
    ...launchedWith(browser, cdpDialect),
    async open(options, addressRule) {
      const driver = await openDriver(browser, cdpDialect, options, addressRule, RemoteContexts);
      return Object.assign(driver, withoutDownloads);
    },
  };
}

/** Each run attaches anew, so that none of an earlier run's listeners, routes or scripts is left. */
function oneAtATime(endpoint: CdpEndpoint): Launched {
  const lock = createLock();
  let current: Browser | undefined;
  return {
    async open(options, addressRule) {
      const release = await lock();
      const detach = (): Promise<void> =>
        Promise.resolve(current?.close()).catch(ignore).finally(release);
      try {
        current = await attach(endpoint);
        const driver = await openDriver(current, cdpDialect, options, addressRule, SingleContext);
        return afterClose(Object.assign(driver, withoutDownloads), detach);
      } catch (error) {
        await detach();
        throw error;
      }
    },
    isAlive: () => true,
    close: async () => current?.close(),
  };
}

async function launch(settings: LaunchSettings): Promise<Launched> {
  const endpoint = endpointOf(settings) ?? { url: '' };
  const browser = await attach(endpoint);
  try {
    const isSingle = !(await hasContexts(browser));
    if (!isSingle && (await reachesOurProxy(browser, endpoint)))
      return launchedWith(browser, cdpDialect);
    if (!endpoint.hasOwnNetwork)
      throw new Error(
        `${lacksFor('address rule').message}. If its own network keeps it from what it must not reach, set MATINEE_RUNNER_CDP_OWN_NETWORK=1.`,
      );
    if (!isSingle) return withContexts(browser);
  } catch (error) {
    await browser.close();
    throw error;
  }
  await browser.close();
  return oneAtATime(endpoint);
}

export const attachedLauncher: Launcher = {
  name: 'Attached over CDP',
  facets: cdpFacets,
  emulates: emulated,
  isThere: (settings) => endpointOf(settings) !== undefined,
  launch,
  // Attaching anew frees nothing in a browser that goes on running.
  runsPerLaunch: Infinity,
};

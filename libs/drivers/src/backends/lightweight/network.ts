import { isDeepStrictEqual } from 'node:util';
import { beaconType, socketsBinding, socketsSource } from '@matinee/probe';
import type {
  ConsoleEntry,
  Dialog,
  Driver,
  Exchange,
  HttpRequest,
  Network,
  Reply,
  SocketEvent,
} from '@matinee/replay';
import { Listeners } from '../../base/listeners.ts';
import type { NetworkRules } from '../../network/rules/network-rules.ts';
import { socketEventIn } from '../../web/sockets.ts';
import { followRequests } from '../cdp-requests.ts';
import { consoleLevels } from '../playwright/console.ts';
import { playwright } from '../playwright/library.ts';
import { sendWith } from '../playwright/network.ts';
import { intercept, isOwnRequest } from './interception.ts';
import { lacks } from './lacks.ts';
import type { LightSession } from './session.ts';
import { cookiesOf, setCookies } from './storage.ts';
import type { LightTab } from './tab.ts';

function reportRequests(
  { proxies }: LightSession,
  { cdp }: LightTab,
  exchanges: Listeners<Exchange>,
): void {
  followRequests(
    cdp,
    (exchange) => {
      if (isOwnRequest(exchange.url)) return;
      if (exchange.headers.accept === beaconType) exchange.resourceType = 'ping';
      exchanges.emit(exchange);
    },
    (failure, url) => explain(proxies, failure, url),
  );
}

/** Lightpanda knows only that its proxy gave up. */
export function explain(proxies: LightSession['proxies'], failure: string, url: string): string {
  const asChromium = failure
    .replace(/^(net::ERR_PROXY\w*|Proxy)$/, 'ERR_SOCKS_CONNECTION_FAILED')
    .replace(/^(SslConnectError|GotNothing|RecvError)$/, 'ERR_CONNECTION_CLOSED');
  return proxies.explain(asChromium, url);
}

/** Lightpanda makes no request outside a page, so Playwright's client makes it, with the same cookies. */
async function sendFor(
  { proxies, lost }: LightSession,
  { cdp }: LightTab,
  request: HttpRequest,
  maxRedirects: number,
): Promise<Reply> {
  const cookies = await cookiesOf(cdp);
  const client = await playwright().request.newContext({
    proxy: proxies.proxy,
    ignoreHTTPSErrors: proxies.ignoresTlsErrors,
    storageState: { cookies, origins: [] },
  });
  try {
    const reply = await sendWith(client, request, { proxies, lost: lost.signal, maxRedirects });
    const after = (await client.storageState()).cookies;
    if (!isDeepStrictEqual(after, cookies)) {
      await cdp.send('Storage.clearCookies');
      await setCookies(cdp, after);
    }
    return reply;
  } finally {
    await client.dispose();
  }
}

export function networkOf(
  session: LightSession,
  rules: NetworkRules,
  onDialog: (dialog: Dialog) => void,
): Network {
  const exchanges = new Listeners<Exchange>();
  const sockets = new Listeners<SocketEvent>();
  void session.forEachUser((tab) => {
    reportRequests(session, tab, exchanges);
    return intercept(tab.cdp, {
      rules,
      onDialog,
      stop: (reason) => session.close(reason),
      fetch: (request, maxRedirects) => sendFor(session, tab, request, maxRedirects),
    });
  });
  return {
    onRequest: exchanges.add,
    onSocket: sockets.add,
    ...rules.facet,
    watchSockets: () =>
      session.forEachUser(async ({ cdp }) => {
        cdp.on(
          'Runtime.bindingCalled',
          ({ name, payload }) => name === socketsBinding && sockets.emit(socketEventIn(payload)),
        );
        await cdp.send('Runtime.addBinding', { name: socketsBinding });
        await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: socketsSource });
      }),
    // It keeps every body for as long as its page is open.
    keepBodies: () => Promise.resolve(),
    takeRefusals: () => session.proxies.egress.takeRefusals(),
    send: (request) => sendFor(session, session.tab, request, 0),
  };
}

export function consoleOf(session: LightSession): Driver['console'] {
  const entries = new Listeners<ConsoleEntry>();
  void session.forEachUser(({ cdp }) => {
    cdp.on('Runtime.consoleAPICalled', ({ type, args }) => {
      const text = args
        .map(
          ({ value, description, type: kind }) =>
            description ?? String((value as string | undefined) ?? kind),
        )
        .join(' ');
      entries.emit({ level: consoleLevels[type] ?? 'log', text, at: Date.now() });
    });
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
      const text = exceptionDetails.exception?.description ?? exceptionDetails.text;
      // The engine has no base address for an `import()` in an inline handler.
      if (text.includes('Failed to resolve module specifier'))
        session.close(lacks('relative imports'));
      entries.emit({ level: 'exception', text, at: Date.now() });
    });
  });
  return { onEntry: entries.add };
}

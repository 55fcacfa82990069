import type { AddressRule } from '@matinee/guard';
import type { Driver, DriverOptions } from '@matinee/replay';
import { viewportSize } from '@matinee/steps';
import type { Launched } from '../../base/launcher.ts';
import { captureOf } from '../../web/capture.ts';
import { keepTimingsScript, topDocument } from '../../web/documents.ts';
import { webDriverParts } from '../../web/driver.ts';
import { webDriverAuthoring } from './authoring.ts';
import { downloadsOf, filesOf } from './files.ts';
import type { Host } from './host.ts';
import { navigationOf, tabsOf } from './navigation.ts';
import { scriptingOf } from './script.ts';
import { Session } from './session.ts';
import { saveStorage, sendAsUser } from './storage.ts';
import { runMs } from './proxy/pending-requests.ts';
import type { Tap } from './proxy/intercepting-proxy.ts';

function proxyFacets(session: Session, tap: Tap): Partial<Driver> {
  return {
    network: {
      onRequest: tap.exchanges.add,
      onSocket: tap.sockets.add,
      beforeRule: (check) => (tap.checkRule = check),
      onRule: tap.ruleUses.add,
      ...tap.patterns.facetFor(() => tap.rules),
      scriptLagMs: runMs,
      takeRefusals: () => tap.outlet.wayOut.egress.takeRefusals(),
      keepBodies: (urlParts) => Promise.resolve(void (tap.wantedBodies = urlParts)),
      replaceRules: (rules) => Promise.resolve(void (tap.rules = rules)),
      send: (request) => sendAsUser(session.browser, tap, request),
    },
    console: {
      onEntry: (listener) =>
        session.inbox.messages.add((message) => {
          if (message.kind === 'console' && typeof message.entry.text === 'string')
            listener(message.entry);
        }),
    },
    downloads: downloadsOf(session),
    storage: { save: () => saveStorage(session.browser, tap) },
  };
}

async function open(
  host: Host,
  options: DriverOptions,
  addressRule?: AddressRule,
): Promise<Driver> {
  const session = await Session.open(host, options, addressRule);
  const { tap } = session;
  const capture = captureOf(session, () => tap?.loading.anything());
  return {
    ...webDriverParts(session),
    engine: options.engine,
    close: () => session.close(),
    navigation: navigationOf(session),
    tabs: tabsOf(session),
    users: { switchTo: (user, storageState) => session.switchUser(user, storageState) },
    dialogs: { handle: session.dialogs.add },
    files: filesOf(session),
    script: scriptingOf(session),
    documents: {
      top: () => topDocument(session),
      keepTimings: () => Promise.resolve(void (session.setUpScript += `;${keepTimingsScript}`)),
    },
    capture: host.remote ? { ...capture, platform: session.browser.platform } : capture,
    authoring: webDriverAuthoring(session),
    ...(tap
      ? proxyFacets(session, tap)
      : { unchecked: ["that the app's server answers without an error"] }),
  };
}

/** Nothing is shared between runs: each gets a new session, and so a new browser. */
export function launchedOn(host: Host, engine: string): Launched {
  const drivers = new Set<Driver>();
  return {
    async open(options, addressRule) {
      const driver = await open(host, options, addressRule);
      drivers.add(driver);
      const close = driver.close;
      return Object.assign(driver, { close: () => close().finally(() => drivers.delete(driver)) });
    },
    async check() {
      // A remote server has answered already, and its sessions may be paid for or queued for.
      if (!host.remote) await (await open(host, { engine, viewport: viewportSize() })).close();
    },
    isAlive: () => true,
    async close() {
      await Promise.all([...drivers].map((driver) => driver.close()));
    },
  };
}

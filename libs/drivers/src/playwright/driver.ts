import type { AddressRule } from '@matinee/guard';
import type { Driver, DriverOptions } from '@matinee/replay';
import type { Browser } from 'playwright-core';
import type { Facet, Launched } from '../engines/way.ts';
import { captureOf } from '../web/capture.ts';
import { keepTimingsScript, topDocument } from '../web/documents.ts';
import { webDriverParts } from '../web/driver.ts';
import { playwrightAuthoring } from './authoring/index.ts';
import { Contexts } from './context.ts';
import { coverOf } from './cover.ts';
import { devToolsOf } from './dev-tools.ts';
import { gateOf } from './gate.ts';
import { watchRequests } from './loading.ts';
import { navigationOf, tabsOf } from './navigation.ts';
import { consoleOf, downloadsOf, networkOf } from './network.ts';
import { dialogsOf, filesOf } from './prompts.ts';
import { screencastOf } from './screencast.ts';
import { scriptingOf } from './script.ts';
import { Session } from './session.ts';
import { saveStorage } from './storage.ts';
import { tracingOf } from './tracing.ts';

export const playwrightFacets: Facet[] = [
  'navigation',
  'tabs',
  'users',
  'network',
  'console',
  'downloads',
  'dialogs',
  'files',
  'script',
  'documents',
  'gate',
  'screencast',
  'cover',
  'capture',
  'tracing',
  'devTools',
  'storage',
  'authoring',
  'recognition',
];

export const launchedWith = (browser: Browser): Launched => ({
  open: (options, addressRule) => openPlaywrightDriver(browser, options, addressRule),
  isAlive: () => browser.isConnected(),
  close: () => browser.close(),
});

async function openPlaywrightDriver(
  browser: Browser,
  options: DriverOptions,
  addressRule?: AddressRule,
): Promise<Driver> {
  const session = new Session(await Contexts.start(browser, options, addressRule));
  const driver: Driver = {
    engine: options.engine,
    ...webDriverParts(session),
    close(how) {
      if (how?.cutOff) void session.contexts.egress.close();
      return session.close();
    },
    navigation: navigationOf(session),
    tabs: tabsOf(session),
    users: { switchTo: (user, storageState) => session.switchUser(user, storageState) },
    network: networkOf(session, options.networkRules),
    console: consoleOf(session),
    downloads: downloadsOf(session),
    dialogs: dialogsOf(session),
    files: filesOf(session),
    script: scriptingOf(session),
    documents: {
      top: () => topDocument(session),
      keepTimings: () =>
        session.forEachUser(({ context }) => context.addInitScript(keepTimingsScript)),
    },
    gate: gateOf(session),
    screencast: screencastOf(session),
    cover: coverOf(session),
    capture: captureOf(session, watchRequests(session)),
    authoring: playwrightAuthoring(session),
    tracing: tracingOf(session),
    devTools: devToolsOf(session),
    storage: { save: () => saveStorage(session.user) },
  };
  try {
    await session.switchUser('default', options.storageState);
    return driver;
  } catch (error) {
    await session.close();
    throw error;
  }
}

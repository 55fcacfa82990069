import type { AddressRule } from '@matinee/guard';
import type { Driver, DriverOptions } from '@matinee/replay';
import type { Browser } from 'playwright-core';
import { actionsOf } from './actions.ts';
import { authoringOf } from './authoring/index.ts';
import { captureOf } from './capture.ts';
import { Contexts } from './context.ts';
import { coverOf } from './cover.ts';
import { documentsOf } from './documents.ts';
import { find, focused, nextChange, readBack, settle } from './finding.ts';
import { gateOf } from './gate.ts';
import { rawInput } from './input.ts';
import { navigationOf, tabsOf } from './navigation.ts';
import { consoleOf, downloadsOf, networkOf } from './network.ts';
import { dialogsOf, filesOf } from './prompts.ts';
import { recognitionOf } from './recognition.ts';
import { screencastOf } from './screencast.ts';
import { scriptingOf } from './script.ts';
import { Session } from './session.ts';
import { saveStorage } from './storage.ts';
import { tracingOf } from './tracing.ts';

const screenshotMs = 5000;

export async function openPlaywrightDriver(
  browser: Browser,
  options: DriverOptions,
  addressRule?: AddressRule,
): Promise<Driver> {
  const session = new Session(await Contexts.start(browser, options, addressRule));
  const driver: Driver = {
    engine: options.engine,
    lost: session.lost.signal,
    find: (target, findOptions) => find(session.tab, target, findOptions),
    focused: () => focused(session.tab),
    readBack: (element) => readBack(session.tab, element),
    settle: () => settle(session.tab),
    nextChange: (maxMs) => nextChange(session, maxMs),
    actions: actionsOf(session),
    input: rawInput(session),
    screenshot: ({ format = 'png', fullPage } = {}) =>
      session.tab.page.screenshot({
        type: format,
        fullPage,
        caret: 'initial',
        timeout: screenshotMs,
      }),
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
    documents: documentsOf(session),
    gate: gateOf(session),
    screencast: screencastOf(session),
    cover: coverOf(session),
    capture: captureOf(session),
    authoring: authoringOf(session),
    recognition: recognitionOf(session),
    tracing: tracingOf(session),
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

import { orAfter } from '@matinee/basics';
import type { HubEngine, HubSession } from '@matinee/contracts';
import type { AddressRule } from '@matinee/guard';
import type { ObservedEvidence } from '@matinee/replay';
import { EgressProxy } from '../network/egress-proxy.ts';
import { startAndroid } from './browsers/android.ts';
import type { StartBrowser, Surroundings } from './browsers/browser.ts';
import { startChromium } from './browsers/chromium.ts';
import { startFirefox } from './browsers/firefox.ts';
import { startPlaywright } from './browsers/playwright.ts';
import { startWebKit } from './browsers/webkit.ts';
import { SessionFiles } from './files.ts';
import { type Ending, Lifetime } from './lifetime.ts';
import { SessionServer } from './server.ts';

const startMs = 90_000;

const starters: Record<HubEngine, StartBrowser> = {
  chromium: startChromium,
  firefox: startFirefox,
  webkit: startWebKit,
  android: startAndroid,
};

interface Ports extends Pick<Surroundings, 'openDevice'> {
  addressRule: AddressRule;
  evidence: ObservedEvidence;
  /** Ends the session as cancelled. */
  stop: AbortSignal;
  note: (text: string) => void;
}

interface OpenHubSession extends Pick<SessionServer, 'accept'> {
  /** Resolves when the browser is closed and its files are gone. */
  ended: Promise<Ending>;
}

/** Starts a browser and its real driver for one client, with the address rule between it and the network. */
export async function openHubSession(
  wanted: HubSession,
  { addressRule, evidence, stop, note, openDevice }: Ports,
): Promise<OpenHubSession> {
  const closers: (() => unknown)[] = [];
  const onClose = (close: () => unknown): void => void closers.unshift(close);
  const close = async (): Promise<void> => {
    for (const closer of closers) await Promise.allSettled([(async () => closer())()]);
  };
  try {
    const files = await SessionFiles.create();
    onClose(() => files.remove());
    const egress = await EgressProxy.open(addressRule);
    onClose(() => egress.server.close());
    const signal = orAfter(startMs, stop);
    const start = wanted.socketOnly === 'playwright' ? startPlaywright : starters[wanted.engine];
    const browser = await start(wanted, {
      files,
      egress,
      signal,
      onClose,
      openDevice,
    });
    const version = String(browser.client.capabilities.browserVersion);
    if (wanted.browserVersion && !`${version}.`.startsWith(`${wanted.browserVersion}.`))
      throw new Error(
        `The runner's browser is version ${version}. Choose another runner by its labels.`,
      );
    if (browser.observer) {
      await browser.observer.start();
      await evidence.start(browser.observer);
      onClose(() => evidence.stop());
    } else note(`A WebDriver session on ${wanted.engine} keeps no video or records.`);
    if (wanted.ignored.length > 0)
      note(`These options of the client were left out: ${wanted.ignored.join(', ')}`);

    const lifetime = new Lifetime(wanted, stop, browser.observer?.lost);
    const server = new SessionServer(wanted, browser, files, lifetime);
    const ended = lifetime.ended.then(async (ending) => {
      for (const refusal of egress.takeRefusals().slice(0, 5)) note(`Meanwhile, ${refusal}`);
      if (ending.status === 'passed' && !lifetime.reported)
        note(
          "Passed means only that the client ended this session in order. Whether the suite's own checks held is in the suite's report.",
        );
      await close();
      return ending;
    });
    return { accept: server.accept, ended };
  } catch (error) {
    await close();
    throw error;
  }
}

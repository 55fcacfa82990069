import { existsSync } from 'node:fs';
import type { Browser, LaunchOptions } from 'playwright-core';
import { commonFacets, launchedWith } from '../backends/playwright/driver.ts';
import { playwright } from '../backends/playwright/library.ts';
import { bidiDialect } from '../backends/playwright/portable/bidi/dialect.ts';
import { portableDialect } from '../backends/playwright/portable/dialect.ts';
import { rethrowAfter } from '../base/errors.ts';
import type { EngineKind, Launched, LaunchSettings } from '../base/launcher.ts';
import { onePerRun } from './pool.ts';
import { findProgram, launchBrowser } from './programs.ts';

export const findStock = (): string | undefined =>
  findProgram('FIREFOX_PATH', [
    'firefox',
    'firefox-esr',
    '/Applications/Firefox.app/Contents/MacOS/firefox',
  ]);

/** Every connection goes through the proxy that applies the address rule, or fails. */
export const proxyOnlyPrefs = {
  'network.proxy.allow_hijacking_localhost': true,
  'network.proxy.socks_remote_dns': true,
  'network.proxy.socks5_remote_dns': true,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.http.http3.enable': false,
  'network.webtransport.enabled': false,
  'media.peerconnection.ice.proxy_only': true,
};

const firefoxUserPrefs = {
  ...proxyOnlyPrefs,
  // Keys reach no frame in another process.
  'fission.webContentIsolationStrategy': 0,
  // A picker that nobody can close would keep its input from opening another.
  'widget.disable_file_pickers': true,
  // A page that is kept for `back` would keep our scripts' worlds, and report no load.
  'browser.sessionhistory.max_total_viewers': 0,
};

const launchFirefox = (settings: LaunchSettings, own: LaunchOptions = {}): Promise<Browser> =>
  launchBrowser(playwright().firefox, settings, { firefoxUserPrefs, ...own });

async function launchStock(settings: LaunchSettings): Promise<Launched> {
  const browser = await launchFirefox(settings, {
    channel: 'moz-firefox',
    executablePath: findStock(),
  });
  const dialect = await bidiDialect(browser).catch(rethrowAfter(() => browser.close()));
  return launchedWith(browser, dialect);
}

export const firefoxEngine: EngineKind = {
  name: 'Firefox',
  installHint: 'Run `matinee install firefox`, or set FIREFOX_PATH.',
  launchers: [
    {
      name: "Playwright's build",
      facets: commonFacets,
      emulates: ['locale', 'timezone', 'colorScheme', 'geolocation', 'clock'],
      isThere: () => !process.env.FIREFOX_PATH && existsSync(playwright().firefox.executablePath()),
      launch: async (settings) => launchedWith(await launchFirefox(settings), portableDialect),
    },
    {
      name: 'Stock Firefox over BiDi',
      facets: commonFacets,
      emulates: ['locale', 'timezone', 'geolocation', 'clock'],
      isThere: () => findStock() !== undefined,
      // It has one focus for all its windows, so runs that shared it would take that from each other.
      launch: (settings) => onePerRun(() => launchStock(settings)),
    },
  ],
};

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { emulated } from '@matinee/steps';
import type { Browser } from 'playwright-core';
import { cdpDialect, cdpFacets } from '../playwright/cdp/dialect.ts';
import { launchedWith } from '../playwright/driver.ts';
import { playwright } from '../playwright/library.ts';
import { attachedWay } from './attached.ts';
import { findProgram, launchOptions } from './programs.ts';
import type { EngineKind } from './way.ts';

const shells = ['chromium-headless-shell', 'chrome-headless-shell'];
const windowed = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** Replaces Playwright's list, which also turns off the partitioning of storage that users have. */
const disabledFeatures = [
  'AimEnabled',
  'AutoDeElevate',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'BlockOriginHeaderModificationOnRedirect',
  'DestroyProfileOnBrowserClose',
  'DialMediaRouteProvider',
  'GlobalMediaControls',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'Translate',
];

/** Playwright names only its full browser, and keeps the shell of the same revision beside it. */
function playwrightShells(fullBrowser: string): string[] {
  const folder = fullBrowser.replace(/chromium-(\d+)[\\/].*/, 'chromium_headless_shell-$1');
  if (folder === fullBrowser || !existsSync(folder)) return [];
  return readdirSync(folder).map((platform) => join(folder, platform, 'chrome-headless-shell'));
}

/** `CHROMIUM_PATH`, else Playwright's build, else the system's. A headless shell costs far less. */
export function findChromium({ headed = false }: { headed?: boolean } = {}): string | undefined {
  const own = playwright().chromium.executablePath();
  const candidates = headed
    ? [own, ...windowed]
    : [...playwrightShells(own), own, ...shells, ...windowed];
  return findProgram('CHROMIUM_PATH', candidates);
}

async function launchChromium(headed: boolean): Promise<Browser> {
  const executablePath = findChromium({ headed }) ?? '';
  if (!existsSync(executablePath))
    throw new Error(`CHROMIUM_PATH names ${executablePath}, but there is no such file.`);
  // The browser is driven over a pipe, and exits when that closes, however this process ends.
  return playwright().chromium.launch({
    executablePath,
    ...launchOptions({ headed }),
    args: [
      // WebRTC would otherwise send UDP past the proxy that applies the address rule.
      '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
      `--disable-features=${disabledFeatures.join(',')}`,
    ],
  });
}

export const chromiumEngine: EngineKind = {
  name: 'Chromium',
  canRender: true,
  installHint: 'Install it, or set CHROMIUM_PATH.',
  ways: [
    attachedWay,
    {
      name: 'Chromium',
      facets: cdpFacets,
      emulates: emulated,
      isThere: (settings) => findChromium(settings) !== undefined,
      launch: async ({ headed = false }) => launchedWith(await launchChromium(headed), cdpDialect),
    },
  ],
};

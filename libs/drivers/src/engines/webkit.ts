import { existsSync } from 'node:fs';
import { emulated } from '@matinee/steps';
import { webkit } from 'playwright-core';
import { commonFacets, launchedWith } from '../playwright/driver.ts';
import { portableDialect } from '../playwright/portable/dialect.ts';
import { launchOptions } from './programs.ts';
import type { EngineKind } from './way.ts';
import { webKitGtkWay } from './webdriver.ts';

export const webkitEngine: EngineKind = {
  name: 'WebKit',
  canRender: true,
  installHint: 'Run `matinee install webkit`.',
  ways: [
    {
      name: "Playwright's build",
      facets: commonFacets,
      emulates: emulated,
      isThere: () => existsSync(webkit.executablePath()),
      launch: async (settings) =>
        launchedWith(await webkit.launch(launchOptions(settings)), portableDialect),
    },
    webKitGtkWay,
  ],
};

import { existsSync } from 'node:fs';
import { emulated } from '@matinee/steps';
import { commonFacets, launchedWith } from '../backends/playwright/driver.ts';
import { playwright } from '../backends/playwright/library.ts';
import { portableDialect } from '../backends/playwright/portable/dialect.ts';
import type { EngineKind } from '../base/launcher.ts';
import { launchBrowser } from './programs.ts';
import { webKitGtkLauncher } from './webdriver.ts';

export const webkitEngine: EngineKind = {
  name: 'WebKit',
  installHint: 'Run `matinee install webkit`.',
  launchers: [
    {
      name: "Playwright's build",
      facets: commonFacets,
      emulates: emulated,
      isThere: () => existsSync(playwright().webkit.executablePath()),
      launch: async (settings) =>
        launchedWith(await launchBrowser(playwright().webkit, settings), portableDialect),
    },
    webKitGtkLauncher,
  ],
};

import { type LaunchOptions, test } from '@playwright/test';
import { disabledFeatures } from '../../drivers/src/engines/chromium.ts';

/** Playwright turns off the partitioning of storage, which a user's Chromium has. */
async function partitionStorage(
  { launchOptions, browserName }: { launchOptions: LaunchOptions; browserName: string },
  use: (options: LaunchOptions) => Promise<void>,
): Promise<void> {
  const args = [`--disable-features=${disabledFeatures.join(',')}`, ...(launchOptions.args ?? [])];
  await use(browserName === 'chromium' ? { ...launchOptions, args } : launchOptions);
}

// Files that give the same function share one browser.
test.use({
  launchOptions: [
    ((globalThis as { partitionStorage?: typeof partitionStorage }).partitionStorage ??=
      partitionStorage),
    { scope: 'worker' },
  ],
});

import type { Emulation } from '@matinee/steps';
import type { BrowserContext, BrowserContextOptions } from 'playwright-core';
import { playwright } from './library.ts';

/** The viewport is not among them: the test's own wins over its device's. */
export function emulationOptions(emulation: Emulation = {}): BrowserContextOptions {
  const { device, locale, timezone: timezoneId, colorScheme, geolocation } = emulation;
  const { userAgent, deviceScaleFactor, isMobile, hasTouch } =
    (device && playwright().devices[device]) || {};
  const preset = { userAgent, deviceScaleFactor, isMobile, hasTouch };
  return { ...preset, locale, timezoneId, colorScheme, geolocation };
}

/** What can only be set on a context that exists. Call it before the context has a page. */
export async function emulateIn(
  context: BrowserContext,
  { geolocation, permissions = [], clock }: Emulation = {},
): Promise<void> {
  const granted = geolocation ? [...permissions, 'geolocation'] : permissions;
  if (granted.length > 0) await context.grantPermissions(granted);
  if (clock) await context.clock.setFixedTime(new Date(clock));
}

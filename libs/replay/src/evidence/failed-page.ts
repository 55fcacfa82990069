import type { StepResult } from '@matinee/results';
import type { Driver } from '../driver/driver.ts';
import { unlessAborted } from '../patience.ts';

const waitMs = 2000;
const maxAlerts = 3;

async function read(driver: Driver): Promise<StepResult['page']> {
  const [location, alerts] = await Promise.all([
    driver.navigation?.location(),
    driver.find({ role: 'alert' }, { limit: 10 }),
  ]);
  if (!location) return undefined;
  const texts = alerts.state === 'found' ? alerts.visible.map(({ text }) => text) : [];
  // A long one is left out and not cut, as a cut could leave half a secret.
  const brief = texts.filter((text) => text !== '' && text.length <= 1000);
  return { url: location.url, alerts: brief.slice(0, maxAlerts) };
}

/** Where the page was as a step failed, and what it told its user. */
export function readFailedPage(driver: Driver): Promise<StepResult['page']> {
  return unlessAborted(read(driver), AbortSignal.timeout(waitMs)).catch(() => undefined);
}

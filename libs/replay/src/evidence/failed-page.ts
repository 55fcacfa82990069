import type { StepResult } from '@matinee/results';
import type { Target } from '@matinee/steps';
import type { Driver } from '../driver/driver.ts';
import type { UiElement } from '../driver/element.ts';
import { unlessAborted } from '../time-limit.ts';

const waitMs = 2000;
const maxAlerts = 3;
/** How pages mark a complaint that they don't announce. */
const complaints = '.error, .error-message, .field-error, .alert-danger, .invalid-feedback';
const refused = ':is(input, select, textarea):user-invalid';

async function read(driver: Driver): Promise<StepResult['page']> {
  const shown = async (target: Target): Promise<UiElement[]> => {
    const finding = await driver.find(target, { limit: 10, purpose: 'list' });
    return finding.state === 'found' ? finding.visible : [];
  };
  const [location, alerts, errors, fields] = await Promise.all([
    driver.navigation?.location(),
    shown({ role: 'alert' }),
    shown({ css: complaints }),
    shown({ css: refused }),
  ]);
  if (!location) return undefined;
  const texts = new Set([...alerts, ...errors].map(({ text }) => text));
  const names = fields.map(({ name }) => name);
  // A long one is left out and not cut, as a cut could leave half a secret.
  const brief = (all: string[]): string[] =>
    all.filter((text) => text !== '' && text.length <= 1000).slice(0, maxAlerts);
  return {
    url: location.url,
    alerts: brief([...texts]),
    invalidFields: names.length > 0 ? brief(names) : undefined,
  };
}

/** Where the page was as a step failed, and what it told its user. */
export function readFailedPage(driver: Driver): Promise<StepResult['page']> {
  if (!driver.navigation) return Promise.resolve(undefined);
  return unlessAborted(read(driver), AbortSignal.timeout(waitMs)).catch(() => undefined);
}

import type { HubSession } from '@matinee/contracts';
import { testFields, validateJson } from '@matinee/steps';
import { z } from 'zod';
import { isEmpty, refusalOf } from './browser-options.ts';

const optionsSchema = z.looseObject({
  automationName: z
    .string()
    .regex(/^uiautomator2$/i, 'expected UiAutomator2')
    .optional(),
  appPackage: testFields.app,
  app: z.string().optional(),
  noReset: z.boolean().optional(),
  udid: z.string().max(200).optional(),
});
const namesRunner = /(path|dir|file|executable|host|proxy|url)$|^avd|^otherApps$/i;

/** Reads the capabilities that begin with `appium:`. */
export function reduceAppiumOptions(
  capabilities: Record<string, unknown>,
): Pick<HubSession, 'app' | 'ignored'> & { device?: string } {
  const { 'appium:options': grouped, ...single } = capabilities;
  const given = Object.entries(single)
    .filter(([name]) => name.startsWith('appium:'))
    .concat(Object.entries(Object(grouped) as object))
    .map(([name, value]) => [name.replace('appium:', ''), value]);
  const {
    automationName: _only,
    appPackage,
    app: apk,
    noReset,
    udid,
    ...others
  } = validateJson(optionsSchema, Object.fromEntries(given));
  if (apk !== undefined && !z.uuid().safeParse(apk).success)
    throw refusalOf('appium:app takes the id of an APK that was uploaded. A path or an address');
  const refused = Object.keys(others).find(
    (name) => namesRunner.test(name) && !isEmpty(others[name]),
  );
  if (refused !== undefined) throw refusalOf(`appium:${refused}`);
  return {
    app: { package: appPackage, apk, keepData: noReset },
    device: udid,
    ignored: Object.keys(others).map((name) => `appium:${name}`),
  };
}

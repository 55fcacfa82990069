import { type HubSession, labelsSchema } from '@matinee/contracts';
import { invalid, Refusal } from '@matinee/service-kit';
import { shortText, validateJson } from '@matinee/steps';
import { z } from 'zod';
import { reduceAppiumOptions } from './appium-options.ts';
import { browserOptionsSchema, isEmpty, reduceOptions, refusalOf } from './browser-options.ts';

const optionsSchema = z.strictObject({
  name: shortText.default('WebDriver session'),
  labels: labelsSchema.optional(),
  branch: shortText.optional(),
  commit: shortText.optional(),
  video: z.boolean().optional(),
  idleSeconds: z.int().min(1).max(3600).default(300),
});

const anyCapabilities = z.record(z.string(), z.unknown());
const requestSchema = z.object({
  capabilities: z.object({
    alwaysMatch: anyCapabilities.default({}),
    firstMatch: z.array(anyCapabilities).min(1).max(20).default([{}]),
  }),
});

const capabilitiesSchema = z.looseObject({
  browserName: z.string().default(''),
  browserVersion: z.string().max(50).default(''),
  platformName: z.string().max(50).default(''),
  webSocketUrl: z.boolean().default(false),
  proxy: z.looseObject({ proxyType: z.string().optional() }).optional(),
  'se:downloadsEnabled': z.boolean().default(false),
  'matinee:options': optionsSchema.prefault({}),
  'goog:chromeOptions': browserOptionsSchema.prefault({}),
  'moz:firefoxOptions': browserOptionsSchema.prefault({}),
  'webkitgtk:browserOptions': browserOptionsSchema.prefault({}),
});

/** The driver checks their values. */
const passedOn = new Set([
  'acceptInsecureCerts',
  'pageLoadStrategy',
  'setWindowRect',
  'strictFileInteractability',
  'timeouts',
  'unhandledPromptBehavior',
  'goog:loggingPrefs',
]);

const browserNames: [RegExp, keyof typeof optionsNames][] = [
  [/^(chrome|chromium|chrome-headless-shell|)$/i, 'chromium'],
  [/^firefox$/i, 'firefox'],
  [/^(webkit|webkitgtk|minibrowser)$/i, 'webkit'],
];
const optionsNames = {
  chromium: 'goog:chromeOptions',
  firefox: 'moz:firefoxOptions',
  webkit: 'webkitgtk:browserOptions',
} as const;
/** As runners label themselves. */
const systems: Record<string, string> = { mac: 'darwin', macos: 'darwin', windows: 'win32' };

export type WantedSession = Omit<z.infer<typeof optionsSchema>, 'idleSeconds'> & {
  hub: HubSession;
};

export const notCreated = (message: string): Refusal =>
  new Refusal(500, 'session not created', message);

type Capabilities = z.infer<typeof capabilitiesSchema>;
type Choice = Pick<HubSession, 'engine' | 'browserOptions' | 'app' | 'ignored'> & {
  labels: Record<string, string>;
};

function chooseEngine(all: Capabilities): Choice | undefined {
  const platform = all.platformName.toLowerCase();
  if (platform === 'android' && all.browserName === '') {
    const { device, ...options } = reduceAppiumOptions(all);
    const labels: Choice['labels'] = device ? { device } : {};
    return { ...options, engine: 'android', browserOptions: { args: [], prefs: {} }, labels };
  }
  const engine = browserNames.find(([name]) => name.test(all.browserName))?.[1];
  if (!engine || ['android', 'ios'].includes(platform)) return undefined;
  return {
    ...reduceOptions(engine, all[optionsNames[engine]]),
    engine,
    labels: ['', 'any'].includes(platform) ? {} : { os: systems[platform] ?? platform },
  };
}

function reduce(given: Record<string, unknown>): WantedSession | undefined {
  const all = validateJson(
    capabilitiesSchema,
    Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
  );
  if (!isEmpty(all.proxy) && !/^(direct|system)$/i.test(all.proxy?.proxyType ?? ''))
    throw refusalOf('proxy');
  const choice = chooseEngine(all);
  if (!choice) return undefined;
  const { labels: implied, ignored, ...chosen } = choice;
  const { idleSeconds, labels, ...options } = all['matinee:options'];
  const isRead = (name: string): boolean =>
    name in capabilitiesSchema.shape || passedOn.has(name) || name.startsWith('appium:');
  return {
    ...options,
    labels: { ...implied, ...labels },
    hub: {
      ...chosen,
      capabilities: Object.fromEntries(Object.entries(all).filter(([name]) => passedOn.has(name))),
      browserVersion: /^(|stable|latest)$/.test(all.browserVersion)
        ? undefined
        : all.browserVersion,
      wantsBidi: all.webSocketUrl,
      wantsDownloads: all['se:downloadsEnabled'],
      ignored: [...ignored, ...Object.keys(all).filter((name) => !isRead(name))],
      idleSeconds,
    },
  };
}

/** Reads the body of a New Session command. The first set of capabilities whose browser we have wins. */
export function wantedSession(body: unknown): WantedSession {
  const { alwaysMatch, firstMatch } = validateJson(requestSchema, body).capabilities;
  for (const candidate of firstMatch) {
    const twice = Object.keys(candidate).find((name) => Object.hasOwn(alwaysMatch, name));
    if (twice !== undefined) throw invalid(`${twice} is in both alwaysMatch and firstMatch`);
    const wanted = reduce({ ...alwaysMatch, ...candidate });
    if (wanted) return wanted;
  }
  throw notCreated(
    'The grid has no such browser. browserName can be chrome, firefox or webkit. For an app, leave it out and set platformName to Android.',
  );
}

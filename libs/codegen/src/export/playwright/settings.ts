import {
  defaults,
  escapeTemplate,
  type NetworkRule,
  regularExpressionIn,
  stubContentType,
  type Test,
  viewportSize,
} from '@matinee/steps';
import { partsOf } from '../input.ts';
import { visibleLocator } from './locators.ts';
import {
  block,
  comment,
  type Lines,
  list,
  literal,
  number,
  options,
  properties,
  quote,
} from './source.ts';
import { signInCaveat, type Writer } from './writer.ts';

/** `test.use` runs before any test has its variables, so their values are written in. */
function withVariables(template: string, vars: Record<string, string>): string {
  return partsOf(template)
    .map((part, index) => {
      if (index % 2 === 0) return escapeTemplate(part);
      const { [part]: value, ...others } = vars;
      return typeof value === 'string' ? withVariables(value, others) : `{{${part}}}`;
    })
    .join('');
}

/** The part of the file before the test: its timeouts and `test.use`. */
export function fileSettings(test: Test, writer: Writer): Lines {
  const text = (template: string): string => writer.text(withVariables(template, test.vars ?? {}));
  const { credentials, origins, ignoreTlsErrors, ca, clientCert, proxy } = test.http ?? {};
  const homes = origins?.map(text) ?? ['new URL(baseURL!).origin'];
  const certificate = (origin: string): string | undefined =>
    clientCert &&
    options({
      origin,
      cert: `Buffer.from(${text(clientCert.cert)})`,
      key: `Buffer.from(${text(clientCert.key)})`,
      passphrase: literal(clientCert.passphrase, text),
    });
  const signIn = test.storageStateId && writer.signInFile(test.storageStateId);
  const {
    device,
    locale,
    timezone,
    colorScheme,
    geolocation,
    permissions = [],
  } = test.emulation ?? {};
  const granted = [...new Set(geolocation ? [...permissions, 'geolocation'] : permissions)];
  const settings = properties({
    baseURL: 'baseURL',
    actionTimeout: 'timeout',
    navigationTimeout: 'timeout',
    storageState: signIn && quote(signIn),
    viewport: test.viewport && literal(viewportSize(test.viewport), text),
    locale: literal(locale, quote),
    timezoneId: literal(timezone, quote),
    colorScheme: literal(colorScheme, quote),
    geolocation: literal(geolocation, quote),
    permissions: granted.length > 0 ? literal(granted, quote) : undefined,
    httpCredentials:
      credentials &&
      options({
        username: text(credentials.username),
        password: text(credentials.password),
        origin: homes[0] ?? "'null'",
      }),
    ignoreHTTPSErrors: literal(ignoreTlsErrors, text),
    clientCertificates: clientCert && list(homes.flatMap((home) => certificate(home) ?? [])),
    proxy: literal(typeof proxy === 'string' ? { server: proxy } : proxy, text),
  });
  // A preset would also choose the browser, which is for the project to do.
  if (device) settings.unshift(`...devices[${quote(device)}]`, 'defaultBrowserType: undefined');
  const caveats = [
    signIn ? signInCaveat(signIn) : undefined,
    ca !== undefined &&
      "Playwright can't trust one certificate: add the test's `ca` to the system.",
    credentials && homes.length > 1 && 'Playwright sends credentials to one origin: the first.',
    test.lock !== undefined && `Runs that hold the lock "${test.lock}" must not overlap.`,
  ];
  return [
    `const baseURL = process.env.PLAYWRIGHT_TEST_BASE_URL${test.baseUrl ? ` ?? ${text(test.baseUrl)}` : ''};`,
    `const timeout = ${number(test.timeoutMs ?? defaults.timeoutMs)};`,
    '',
    ...caveats.filter((caveat) => typeof caveat === 'string').map(comment),
    ...(settings.length > 3
      ? block(
          'test.use({',
          settings.map((setting) => `${setting},`),
          '});',
        )
      : [`test.use({ ${settings.join(', ')} });`]),
    `test.describe.configure({ timeout: ${number(test.testTimeoutMs ?? defaults.testTimeoutMs)} });`,
  ];
}

/** The content type of a stub that names none, unless it is plain text. */
export function impliedType(body = ''): string | undefined {
  const type = stubContentType(body);
  return type.startsWith('text/plain') ? undefined : type;
}

function ruleBody(rule: NetworkRule, writer: Writer): Lines {
  switch (rule.action) {
    case 'block':
      return ["await route.abort('blockedbyclient');"];
    case 'delay':
      return [
        `await new Promise((done) => setTimeout(done, ${number(rule.delayMs)}));`,
        'await route.fallback();',
      ];
    case 'mock':
      return [`await ${writer.helper('answerFrom', 'route', writer.text(rule.redirectUrl))};`];
    case 'stub': {
      const { status, headers, body } = rule;
      const isTyped = Object.keys(headers ?? {}).some((name) => /^content-type$/i.test(name));
      const contentType = isTyped ? undefined : impliedType(body);
      return [`await route.fulfill(${writer.value({ status, headers, contentType, body })});`];
    }
  }
}

function route(rule: NetworkRule, writer: Writer): Lines {
  const expression = regularExpressionIn(rule.urlPattern);
  const pattern = expression
    ? writer.regularExpression(expression.source, expression.flags)
    : writer.text(rule.urlPattern.replace(/^\//, '**/'));
  const method = writer.value(rule.method?.toUpperCase());
  return block(
    `await page.context().route(${pattern}, async (route) => {`,
    [
      ...(method ? [`if (route.request().method() !== ${method}) return route.fallback();`] : []),
      ...ruleBody(rule, writer),
    ],
    '});',
  );
}

/** What each user's browser context needs before its first navigation. */
export function contextSetUp(test: Test, writer: Writer): Lines {
  const { networkRules = [], overlays = [], http, emulation } = test;
  const lines = networkRules.toReversed().flatMap((rule) => route(rule, writer));
  if (networkRules.length > 1) lines.unshift(comment('Playwright tries the last route first.'));
  if (emulation?.clock) lines.push(`await page.clock.setFixedTime(${quote(emulation.clock)});`);
  if (http?.headers) {
    const origins = writer.value(http.origins) ?? `[new URL(${writer.helper('baseUrl')}).origin]`;
    lines.push(
      `await ${writer.helper('sendHeaders', 'page', origins, writer.value(http.headers))};`,
    );
  }
  return [...lines, ...overlayHandlers(overlays, writer)];
}

export function overlayHandlers(overlays: NonNullable<Test['overlays']>, writer: Writer): Lines {
  return overlays.map(({ when, click }) => {
    const pair = `(page) => [${visibleLocator(when, writer)}, ${visibleLocator(click, writer)}]`;
    return `await ${writer.helper('dismissOverlay', 'page', pair)};`;
  });
}

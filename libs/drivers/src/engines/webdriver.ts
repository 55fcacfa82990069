import which from 'which';
import { findProgram } from './programs.ts';
import type { EngineKind, Facet, Way } from '../base/launcher.ts';

/** There is no `cover`: its script would hand a run's secrets to every page that it covers. */
const facetsWithoutProxy: Facet[] = [
  'navigation',
  'tabs',
  'users',
  'dialogs',
  'files',
  'script',
  'documents',
  'capture',
  'authoring',
  'recognition',
];
const facetsWithProxy: Facet[] = [
  ...facetsWithoutProxy,
  'network',
  'console',
  'downloads',
  'storage',
];

const findDriver = (): string | undefined => findProgram('WEBKIT_DRIVER_PATH', ['WebKitWebDriver']);

export const webKitGtkWay: Way = {
  name: 'WebKitGTK over WebDriver',
  facets: facetsWithProxy,
  emulates: ['timezone', 'colorScheme'],
  isThere: ({ headed }) =>
    !headed && findDriver() !== undefined && which.sync('Xvfb', { nothrow: true }) !== null,
  // Loaded late, so that runs on other engines start sooner.
  async launch() {
    const { launchedOn } = await import('../backends/webdriver/driver.ts');
    const { webKitGtk } = await import('../backends/webdriver/webkit-gtk.ts');
    return launchedOn(webKitGtk(findDriver() ?? ''), 'webkit');
  },
};

const remoteWay = (name: string, hasProxy: boolean): Way => ({
  name,
  facets: hasProxy ? facetsWithProxy : facetsWithoutProxy,
  isThere: () =>
    Boolean(process.env.WEBDRIVER_URL) && hasProxy === (process.env.WEBDRIVER_PROXY !== 'off'),
  async launch() {
    const { launchedOn } = await import('../backends/webdriver/driver.ts');
    const { remoteHost } = await import('../backends/webdriver/remote.ts');
    return launchedOn(await remoteHost(hasProxy), 'webdriver');
  },
});

export const webDriverEngine: EngineKind = {
  name: 'Remote WebDriver',
  canRender: true,
  installHint: 'Set WEBDRIVER_URL to its address.',
  ways: [remoteWay('Through the proxy', true), remoteWay('With WEBDRIVER_PROXY=off', false)],
};

import which from 'which';
import { facetsWithoutProxy, facetsWithProxy, launchedOn } from '../webdriver/driver.ts';
import { remoteHost } from '../webdriver/remote.ts';
import { webKitGtk } from '../webdriver/webkit-gtk.ts';
import { findProgram } from './programs.ts';
import type { EngineKind, Way } from './way.ts';

const findDriver = (): string | undefined => findProgram('WEBKIT_DRIVER_PATH', ['WebKitWebDriver']);

export const webKitGtkWay: Way = {
  name: 'WebKitGTK over WebDriver',
  facets: facetsWithProxy,
  emulates: ['timezone', 'colorScheme'],
  isThere: ({ headed }) =>
    !headed && findDriver() !== undefined && which.sync('Xvfb', { nothrow: true }) !== null,
  launch: () => Promise.resolve(launchedOn(webKitGtk(findDriver() ?? ''), 'webkit')),
};

const remoteWay = (name: string, hasProxy: boolean): Way => ({
  name,
  facets: hasProxy ? facetsWithProxy : facetsWithoutProxy,
  isThere: () =>
    Boolean(process.env.WEBDRIVER_URL) && hasProxy === (process.env.WEBDRIVER_PROXY !== 'off'),
  launch: async () => launchedOn(await remoteHost(hasProxy), 'webdriver'),
});

export const webDriverEngine: EngineKind = {
  name: 'Remote WebDriver',
  canRender: true,
  installHint: 'Set WEBDRIVER_URL to its address.',
  ways: [remoteWay('Through the proxy', true), remoteWay('With WEBDRIVER_PROXY=off', false)],
};

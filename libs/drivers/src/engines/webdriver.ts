import which from 'which';
import { type EngineKind, type Launcher, pageFacets, trafficFacets } from '../base/launcher.ts';
import { findProgram } from './programs.ts';

export const findWebKitDriver = (): string | undefined =>
  findProgram('WEBKIT_DRIVER_PATH', ['WebKitWebDriver']);

export const webKitGtkLauncher: Launcher = {
  name: 'WebKitGTK over WebDriver',
  // There is no `cover`: its script would hand a run's secrets to every page that it covers.
  facets: trafficFacets,
  emulates: ['timezone', 'colorScheme'],
  isThere: ({ headed }) =>
    !headed && findWebKitDriver() !== undefined && which.sync('Xvfb', { nothrow: true }) !== null,
  // Loaded late, so that runs on other engines start sooner.
  async launch() {
    const { launchedOn } = await import('../backends/webdriver/driver.ts');
    const { webKitGtk } = await import('../backends/webdriver/webkit-gtk.ts');
    return launchedOn(webKitGtk(findWebKitDriver() ?? ''), 'webkit');
  },
};

const remoteLauncher = (name: string, hasProxy: boolean): Launcher => ({
  name,
  facets: hasProxy ? trafficFacets : pageFacets,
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
  installHint: 'Set WEBDRIVER_URL to its address.',
  launchers: [
    remoteLauncher('Through the proxy', true),
    remoteLauncher('With WEBDRIVER_PROXY=off', false),
  ],
};

import { homedir } from 'node:os';
import { join } from 'node:path';
import { lightweightFacets, openLightweightDriver } from '../backends/lightweight/driver.ts';
import { startLightpanda } from '../backends/lightweight/process.ts';
import { LightSession } from '../backends/lightweight/session.ts';
import { rethrowAfter } from '../base/errors.ts';
import type { EngineKind, Launched, LaunchSettings } from '../base/launcher.ts';
import { ProxyChain } from '../network/proxy-chain.ts';
import { findProgram } from './programs.ts';

const findLightpanda = (): string | undefined =>
  findProgram('MATINEE_RUNNER_LIGHTPANDA_PATH', [
    'lightpanda',
    join(homedir(), '.cache/matinee/lightpanda/bin/lightpanda'),
  ]);

async function launch(settings: LaunchSettings): Promise<Launched> {
  const program = findLightpanda() ?? '';
  const start = (proxies: ProxyChain): ReturnType<typeof startLightpanda> =>
    startLightpanda(program, proxies).catch(rethrowAfter(() => proxies.close()));
  const forSockets = await ProxyChain.open(undefined, settings.addressRule);
  const shared = await start(forSockets);
  return {
    async open(options, addressRule, openOther) {
      const proxies = await ProxyChain.open(options.http, addressRule);
      // A test's proxy, headers and certificates reach its WebSockets only in a process of its own.
      const own = proxies.isPlain ? undefined : await start(proxies);
      const session = new LightSession(own ?? shared, options, proxies);
      return openLightweightDriver(session, options, openOther, () =>
        Promise.all([own?.close(), proxies.close()]),
      );
    },
    isAlive: shared.isAlive,
    async close() {
      await Promise.all([shared.close(), forSockets.close()]);
    },
  };
}

export const lightweightEngine: EngineKind = {
  name: 'Lightweight',
  installHint: 'Run `matinee install lightweight`, or set MATINEE_RUNNER_LIGHTPANDA_PATH.',
  launchers: [
    {
      name: 'Lightpanda',
      facets: lightweightFacets,
      isThere: ({ headed }) => !headed && findLightpanda() !== undefined,
      launch,
      // So that each of them can have six of the process's 255 connections.
      runsPerLaunch: 40,
    },
  ],
};

import { urlRefusal } from '@matinee/guard';
import {
  expandAll,
  type HttpSettings,
  type NetworkRule,
  type Test,
  viewportOf,
  viewportSize,
} from '@matinee/steps';
import type { DriverOptions } from './driver/driver.ts';
import { StepFailure } from './failure.ts';
import type { Job, ReplayPorts } from './job.ts';
import type { Variables } from './variables.ts';

/** The absolute form of an address that a test may open. */
export function resolveAddress(address: string, baseUrl: string | undefined): string {
  const url = URL.parse(address, baseUrl)?.href;
  if (url === undefined) {
    const isRelative = baseUrl === undefined && !address.includes('://');
    throw new Error(
      `"${address}" is ${isRelative ? 'relative, and the test has no baseUrl' : 'not an address'}`,
    );
  }
  const refusal = urlRefusal(url);
  if (refusal !== undefined) throw new StepFailure(refusal);
  return url;
}

function httpSettings(templates: HttpSettings, variables: Variables): HttpSettings {
  const http = expandAll(templates, variables.lookup);
  const { credentials, headers, clientCert, proxy } = templates;
  const baseOrigin = URL.parse(variables.baseUrl ?? '')?.origin;
  const origins = http.origins ?? (baseOrigin === undefined ? [] : [baseOrigin]);
  if (origins.length === 0 && (credentials ?? headers ?? clientCert))
    throw new Error(
      'http needs "origins" or a baseUrl, to know where its credentials and headers may go',
    );
  for (const origin of origins)
    variables.allow(variables.secretsIn([credentials, headers, clientCert]), origin);
  variables.allow(
    variables.secretsIn(proxy),
    typeof http.proxy === 'string' ? http.proxy : http.proxy?.server,
  );
  return { ...http, origins };
}

export function expandRule(template: NetworkRule, variables: Variables): NetworkRule {
  const rule = expandAll(template, variables.lookup);
  if (rule.action === 'mock')
    rule.redirectUrl = resolveAddress(rule.redirectUrl, variables.baseUrl);
  // Any page can ask for a stub, and read it.
  variables.allow(
    variables.secretsIn(template),
    rule.action === 'mock' ? rule.redirectUrl : undefined,
  );
  return rule;
}

/** Expands the settings of a test or a live session, and refuses what may not be sent. */
export function driverOptionsFor(
  settings: Pick<
    Test,
    'viewport' | 'emulation' | 'http' | 'networkRules' | 'app' | 'apk' | 'keepAppData'
  > &
    Pick<DriverOptions, 'engine' | 'storageState'> &
    Pick<Job, 'snapshot' | 'traffic'>,
  variables: Variables,
  { readFile, snapshot }: Pick<ReplayPorts, 'readFile' | 'snapshot'>,
): DriverOptions {
  const { app, apk, keepAppData: keepData } = settings;
  return {
    engine: settings.engine,
    viewport: viewportSize(viewportOf(settings)),
    emulation: settings.emulation,
    http: settings.http && httpSettings(settings.http, variables),
    networkRules: settings.networkRules?.map((rule) => expandRule(rule, variables)),
    storageState: settings.storageState,
    traffic: settings.traffic,
    app:
      (app ?? apk) === undefined
        ? undefined
        : {
            package: app && expandAll(app, variables.lookup),
            readApk:
              apk === undefined
                ? undefined
                : async () => (await readFile(expandAll(apk, variables.lookup))).data,
            keepData,
            readSnapshot: settings.snapshot === 'restore' ? snapshot?.read : undefined,
          },
  };
}

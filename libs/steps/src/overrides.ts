import { allSteps } from './catalogue.ts';
import { stepsOf, type Test } from './document.ts';
import { plainClone } from './plain-clone.ts';
import type { Script } from './script.ts';

/** What an environment, a data row or a run can change in a test. */
export type Overrides = Pick<
  Test,
  'baseUrl' | 'viewport' | 'emulation' | 'vars' | 'http' | 'networkRules'
>;

const withoutSlash = (url: string): string => url.replace(/\/$/, '');

/** Points the absolute addresses under a test's base URL at another deployment. */
function moveAddresses(test: Test, base: string | undefined, to: string): void {
  if (base === undefined) return;
  const from = withoutSlash(base);
  for (const step of allSteps(stepsOf(test))) {
    if (step.type !== 'goto' && step.type !== 'request') continue;
    const rest = step.url.slice(from.length);
    if (step.url.startsWith(from) && /^([/?#]|$)/.test(rest)) step.url = withoutSlash(to) + rest;
  }
}

/** Applies layers of overrides. A later layer wins, and its network rules are tried first. */
export function applyOverrides(original: Script, ...layers: Overrides[]): Script {
  const script = plainClone(original);
  const { test } = script;
  const baseUrl = layers.findLast((layer) => layer.baseUrl !== undefined)?.baseUrl;
  if (baseUrl !== undefined) {
    for (const part of [test, ...Object.values(script.subflows)])
      moveAddresses(part, part.baseUrl ?? test.baseUrl, baseUrl);
    test.baseUrl = baseUrl;
  }
  for (const { viewport, emulation, vars, http, networkRules } of layers) {
    // Another device brings its own size.
    if (emulation?.device) delete test.viewport;
    if (emulation) test.emulation = { ...test.emulation, ...emulation };
    if (viewport) test.viewport = viewport;
    if (vars) test.vars = { ...test.vars, ...vars };
    if (http) test.http = { ...test.http, ...http };
    if (networkRules) test.networkRules = [...networkRules, ...(test.networkRules ?? [])];
  }
  return script;
}

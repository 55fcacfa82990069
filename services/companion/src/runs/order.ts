import { randomUUID } from 'node:crypto';
import { minuteMs } from '@matinee/basics';
import { invalid } from '@matinee/service-kit';
import {
  aboutSchema,
  blankIn,
  defaults,
  describeTarget,
  expand,
  expandAll,
  generatedValue,
  InvalidInput,
  type Lookup,
  secretBehind,
  strategyOf,
  type Target,
  type Test,
  validate,
} from '@matinee/steps';
import { type PhoneStep, type Scenario, scenarioSchema } from './scenario.ts';
import type { OutlinedStep } from './verdict.ts';

const withMessages = new Set<PhoneStep['type']>(['sms', 'otp', 'assertSMS']);
const withoutApps = new Set<PhoneStep['type']>(['wait', 'rotate', 'playAudio', 'sms', 'assertSMS']);
const harmless = new Set([...Object.keys(aboutSchema.shape), 'platform', 'tags', 'keepAppData']);
const findable = new Set(['text', 'description', 'id', 'class', 'placeholder', 'point', 'testId']);

/** A saved test as a scenario. What a phone can't honour is refused, never left out. */
export function scenarioOf(test: Test): Scenario {
  if (test.platform !== 'android')
    throw invalid('A web test runs on a phone through a runner that is attached to its browser');
  const fields = Object.entries(test).filter(([field]) => !harmless.has(field));
  try {
    return validate(scenarioSchema, Object.fromEntries(fields));
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    const problems = error.message.replaceAll(/\. (Did you mean|The nearest).*/g, '');
    throw invalid(`A paired phone can't run this test by itself. ${problems}`);
  }
}

function lookupFor({ vars = {} }: Scenario, given: Record<string, string>): Lookup {
  const run = { seed: randomUUID(), now: new Date() };
  const outer: Lookup = (name) => {
    if (secretBehind(name)) throw invalid(`{{${name}}}: secrets are never sent to a paired phone`);
    const value = Object.hasOwn(given, name) ? given[name] : generatedValue(name, run);
    if (value === undefined) throw invalid(`unknown variable {{${name}}}`);
    return value;
  };
  return (name) =>
    Object.hasOwn(vars, name) && !Object.hasOwn(given, name)
      ? expand(vars[name] ?? '', outer)
      : outer(name);
}

function targetFor(target: Target, place: string): object {
  if (typeof target === 'string') return { any: target };
  const { testId, scope, ...rest } = target;
  const refused = target.frame === undefined ? strategyOf(target).strategy : 'frame';
  if (!findable.has(refused)) throw invalid(`${place}: a paired phone can't find by "${refused}"`);
  return { id: testId, ...rest, scope: scope && targetFor(scope, `${place}.scope`) };
}

function timeoutOf(step: PhoneStep, usual: number): number {
  if (step.timeoutMs !== undefined) return step.timeoutMs;
  if (step.type === 'recordAudio') return step.ms + usual;
  return ['sms', 'assertSMS', 'playAudio'].includes(step.type) ? Math.max(usual, minuteMs) : usual;
}

function checkFlow({ steps, app }: Scenario): void {
  if (steps.every(({ disabled }) => disabled)) throw invalid('steps: every one is disabled');
  for (const [index, step] of steps.entries()) {
    const { onlyIf } = step;
    if (onlyIf !== undefined && !steps.slice(0, index).some(({ name }) => name === onlyIf))
      throw invalid(`steps[${index}].onlyIf: no earlier step is named "${onlyIf}"`);
    if (step.type === 'launch' && !(step.app ?? app))
      throw invalid(`steps[${index}].app: is required, as the scenario has no app`);
  }
}

/** What the phone is sent, with every variable and default filled in. */
export function orderFor(
  scenario: Scenario,
  envVars: Record<string, string>,
): { timeoutMs: number } & Record<string, unknown> {
  checkFlow(scenario);
  const lookup = lookupFor(scenario, envVars);
  const app = scenario.app && expand(scenario.app, lookup);
  const steps = scenario.steps.map((step, index) => {
    const { name, onlyIf, key: _key, intent: _intent, heal: _heal, ...templates } = step;
    const fields = step.disabled ? templates : expandAll(templates, lookup);
    const blank = !step.disabled && 'target' in step && blankIn(step.target, lookup);
    if (blank) throw invalid(`steps[${index}]: ${blank}`);
    const target = 'target' in fields ? fields.target : undefined;
    return {
      ...(step.type === 'launch' && { app }),
      ...fields,
      name,
      onlyIf,
      target: target === undefined ? undefined : targetFor(target, `steps[${index}].target`),
      timeoutMs: timeoutOf(step, scenario.timeoutMs ?? defaults.timeoutMs),
    };
  });
  const types = scenario.steps.flatMap(({ type, disabled }) => (disabled ? [] : type));
  const consent = [
    ...(app || types.some((type) => !withoutApps.has(type)) ? ['app-state'] : []),
    ...(types.some((type) => withMessages.has(type)) ? ['messages'] : []),
  ];
  const timeoutMs = scenario.testTimeoutMs ?? defaults.testTimeoutMs;
  return { name: scenario.name, app, consent, timeoutMs, steps };
}

export function outlineFor({ steps }: Scenario): OutlinedStep[] {
  return steps.map((step) => {
    const { type, name, disabled, allowFail, onlyIf } = step;
    const target = 'target' in step && step.target ? describeTarget(step.target) : undefined;
    const clipId = step.type === 'playAudio' ? step.clipId : undefined;
    return { type, name, target, disabled, allowFail, onlyIf, clipId };
  });
}

import type { Step } from './catalogue.ts';
import { phases, type Test } from './document.ts';
import { generatedNames, generatedValue } from './made-up-values.ts';
import { type Script, stepsInScript } from './script.ts';
import { expandAll, expandStep, namesUsedBy } from './template.ts';
import { InvalidInput, type Problem, suggestName } from './validation.ts';

/** The secret that `secret.NAME` or `totp.NAME` reads. */
export function secretBehind(variable: string): string | undefined {
  return /^(?:secret|totp)\.(\w+)$/.exec(variable)?.[1];
}

function settingsOf({
  baseUrl,
  vars,
  http,
  networkRules,
  overlays,
}: Test): Record<string, unknown> {
  return { baseUrl, vars, http, networkRules, overlays };
}

const namesIn = (value: unknown): string[] => namesUsedBy((lookup) => expandAll(value, lookup));
const namesInStep = (step: Step): string[] => namesUsedBy((lookup) => expandStep(step, lookup));

/** The secrets that a script names. A job gets these and no others. */
export function secretsUsedBy(script: Script): string[] {
  const settings = [
    settingsOf(script.test),
    ...Object.values(script.subflows).map(({ vars }) => vars),
  ];
  const names = [...namesIn(settings), ...stepsInScript(script).flatMap(namesInStep)];
  return [...new Set(names.flatMap((name) => secretBehind(name) ?? []))];
}

function isBuiltIn(name: string): boolean {
  return (
    name === 'baseUrl' ||
    secretBehind(name) !== undefined ||
    generatedValue(name, { seed: '', now: new Date(0) }) !== undefined
  );
}

/**
 * Refuses a script that reads a variable which nothing sets. A sub-flow sees its caller's
 * variables over its own, and `with` over both. What it sets with `as` stays set after it.
 */
export function checkVariables({ test, subflows }: Script): void {
  const problems: Problem[] = [];
  const extracted = new Set<string>();
  const checked = new Set<string>();

  function check(names: string[], given: Set<string>, path: Problem['path'], where = ''): void {
    for (const name of names) {
      if (given.has(name) || extracted.has(name) || isBuiltIn(name)) continue;
      const hint = suggestName(name, [...given, ...extracted, 'baseUrl', ...generatedNames]);
      problems.push({ path, message: `unknown variable {{${name}}}${where}${hint}` });
    }
  }

  function visitSubflow(id: string, callers: string[], path: Problem['path']): void {
    const subflow = subflows[id];
    const given = new Set([...callers, ...Object.keys(subflow?.vars ?? {})]);
    const use = JSON.stringify([id, ...[...given].toSorted()]);
    if (!subflow || checked.has(use)) return;
    checked.add(use);
    const where = ` in the sub-flow "${subflow.name}"`;
    check(namesIn(subflow.vars), given, path, where);
    for (const phase of phases) visit(subflow[phase] ?? [], given, path, where);
  }

  function visit(steps: Step[], given: Set<string>, list: Problem['path'], where = ''): void {
    for (const [index, step] of steps.entries()) {
      if (step.disabled) continue;
      const path = where ? list : [...list, index];
      check(namesInStep(step), given, path, where);
      if (step.type === 'repeat')
        visit(step.steps, given, where ? path : [...path, 'steps'], where);
      if (step.type === 'use')
        visitSubflow(step.test, [...given, ...Object.keys(step.with ?? {})], path);
      if ('as' in step && step.as !== undefined) extracted.add(step.as);
    }
  }

  const given = new Set(Object.keys(test.vars ?? {}));
  for (const [field, value] of Object.entries(settingsOf(test)))
    check(namesIn(value), given, [field]);
  for (const phase of phases) visit(test[phase] ?? [], given, [phase]);
  if (problems.length > 0) throw new InvalidInput(problems);
}

import { escapeTemplate, type Step, type Target } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import type { Recorded } from './schema.ts';
import { matchesOf, targetOf } from './targets.ts';

function propertyCheck(target: Target, name: string, value: unknown): Step {
  if (typeof value === 'string' && name === 'value')
    return { type: 'assertValue', target, value: escapeTemplate(value) };
  if (typeof value === 'string' && (name === 'innerText' || name === 'textContent'))
    return { type: 'assertText', target, value: escapeTemplate(value), exact: true };
  if (typeof value === 'boolean' && name === 'checked')
    return { type: value ? 'assertChecked' : 'assertUnchecked', target };
  if (typeof value === 'boolean' && name === 'disabled')
    return { type: value ? 'assertDisabled' : 'assertEnabled', target };
  throw new Unsupported(`No step checks the property "${name}". Use assertScript`);
}

export function waitForElement(step: Recorded): Step[] {
  const { operator = '>=', count = 1, visible = true, attributes = {}, properties = {} } = step;
  const hasDetails = Object.keys({ ...attributes, ...properties }).length > 0;
  const isAny = operator === '>=' && count === 1;
  if (!visible) {
    if (!isAny || hasDetails) throw new Unsupported('No step checks the opposite of all this');
    return [{ type: 'assertHidden', target: matchesOf(step, { mayBeAbsent: true }) }];
  }
  if (!hasDetails && isAny) return [{ type: 'assertVisible', target: targetOf(step) }];
  if (hasDetails && (count !== 1 || operator === '<='))
    throw new Unsupported('No step checks the attributes or properties of several elements');

  // The details must hold for every match, so a second one may not go unchecked.
  const target = matchesOf(step, { mayBeAbsent: operator === '<=' || count === 0 });
  const bound = { '>=': { min: count }, '==': { count }, '<=': { max: count } }[operator];
  const counted: Step[] = isAny ? [] : [{ type: 'assertCount', target, ...bound }];
  return [
    ...counted,
    ...Object.entries(attributes).map(([attribute, value]): Step => ({
      type: 'assertAttribute',
      target,
      attribute: escapeTemplate(attribute),
      value: escapeTemplate(value),
    })),
    ...Object.entries(properties).map(([name, value]) => propertyCheck(target, name, value)),
  ];
}

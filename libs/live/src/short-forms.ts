// Turns the short forms of an action into steps, with targets as good as a recording's.
import type { NamedElement } from '@matinee/replay';
import { describeTarget, type Step, stepSchema, type Target } from '@matinee/steps';
import type { LiveDriver } from './engine.ts';
import type { ShortForm } from './protocol/index.ts';
import { targetIn } from './selectors.ts';
import { asTemplates } from './texts.ts';

export interface Search {
  driver: LiveDriver;
  timeoutMs: number;
  expand: (target: Target) => Target;
}

/** Waits for the one element that a target, or a control's label, names. */
export async function awaitElement(
  target: Target,
  { driver, timeoutMs, expand }: Search,
): Promise<NamedElement> {
  const wanted = expand(target);
  const until = performance.now() + timeoutMs;
  let problem = 'nothing that shows matches it';
  do {
    const controls =
      typeof wanted === 'string' ? await driver.authoring.controlsCalled(wanted) : [];
    if (controls[0] && controls.length === 1) return controls[0];
    const found = await driver.find(wanted);
    const [match, another] = found.state === 'found' ? found.visible : [];
    const element =
      match && !another ? await driver.authoring.describe(wanted, match.box) : undefined;
    if (element && controls.length === 0) return element;
    if (controls.length > 1)
      problem = `it fits ${controls.map((each) => describeTarget(each.target)).join(', and ')}`;
    else if (match && another) problem = `it fits ${match.preview} and ${another.preview}`;
    else if (found.state === 'lost') problem = `its ${found.part} doesn't show exactly once`;
    await driver.nextChange(100);
  } while (performance.now() < until);
  throw new Error(`Expected one element for ${describeTarget(target)}, but ${problem}`);
}

/** An assertion keeps the caller's own words, since what they name may be absent, or still to come. */
async function assertedTarget(match: string, assertion: string, search: Search): Promise<Target> {
  if (assertion === 'assertCount') return match;
  const { driver } = search;
  const [control, another] = await driver.authoring.controlsCalled(match);
  if (control && !another) return asTemplates(control.target);
  if (assertion === 'assertHidden' || !/^[#.][A-Za-z_][\w-]*$/.test(match)) return match;
  const found = await driver.find({ text: match });
  return found.state === 'found' && found.total > 0 ? match : { css: match };
}

type Aimed = Extract<ShortForm, { x?: number }>;

async function aim(
  form: Aimed,
  search: Search,
): Promise<Pick<NamedElement, 'position'> & { target?: Target }> {
  const { match, x, y } = form;
  if (match === undefined) {
    if (x === undefined || y === undefined) return {};
    const element = await search.driver.authoring.elementAt({ x, y });
    if (!element) throw new Error(`There is no element at ${x}, ${y}`);
    const checksText = form.action === 'assert' && form.assert === 'assertText';
    const target = asTemplates(checksText ? (element.anchor ?? element.target) : element.target);
    return { target, position: element.position };
  }
  const target = targetIn(match);
  if (typeof target !== 'string') return { target };
  if (form.action === 'assert')
    return { target: await assertedTarget(target, form.assert, search) };
  if (target.includes('{{')) return { target };
  return { target: asTemplates((await awaitElement(target, search)).target) };
}

async function fieldsOf(form: ShortForm, search: Search): Promise<Record<string, unknown>> {
  switch (form.action) {
    case 'navigate':
    case 'goto':
      return { type: 'goto', url: form.url ?? form.value };
    case 'back':
    case 'forward':
    case 'reload':
      return { type: form.action };
    case 'tap':
    case 'tap-element':
    case 'click':
    case 'hover':
      return { type: form.action === 'hover' ? 'hover' : 'click', ...(await aim(form, search)) };
    case 'check':
    case 'uncheck':
      return { type: form.action, target: (await aim(form, search)).target };
    case 'press':
      return {
        type: 'press',
        target: (await aim(form, search)).target,
        key: form.key ?? form.value,
      };
    case 'checkpoint': {
      const { name, fullPage } = form;
      return { type: 'visualCheckpoint', name, fullPage, target: (await aim(form, search)).target };
    }
    case 'assert': {
      const { assert: type, value, attribute, exact } = form;
      if (type === 'assertSMS') return { type, value };
      if (type === 'assertURL' || type === 'assertTitle') return { type, value, exact };
      const { target = type === 'assertText' ? { css: 'body' } : undefined } = await aim(
        form,
        search,
      );
      if (type === 'assertCount')
        return { type, target, count: form.count ?? Number(value || Number.NaN) };
      const takesValue = /^assert(Text|Value|Attribute)$/.test(type);
      return takesValue ? { type, target, value, attribute, exact } : { type, target };
    }
    default:
      return { type: form.action, target: (await aim(form, search)).target, value: form.value };
  }
}

export async function stepFor(form: ShortForm, search: Search): Promise<Step> {
  const fields = Object.entries(await fieldsOf(form, search)).filter(
    ([, value]) => value !== undefined,
  );
  const { data: step, error } = stepSchema.safeParse(Object.fromEntries(fields));
  if (step) return step;
  const problems = error.issues.map(({ path: [field], message }) => {
    if (field === 'target') return 'it needs "match", or "x" and "y"';
    return field === undefined ? message : `it needs a valid "${String(field)}"`;
  });
  throw new Error(`The action "${form.action}" is incomplete: ${problems.join('; ')}`);
}

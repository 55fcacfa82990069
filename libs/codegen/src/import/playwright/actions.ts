import type { Node } from '@babel/types';
import { strategyOf, type Target } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import { setViewport } from '../viewport.ts';
import { locate, targetIn, targetOf } from './locators.ts';
import type { Scope } from './scope.ts';
import { chainOf, fieldsOf, isName, type Link, outlineOf, resultOf, shapeOf } from './syntax.ts';

/** A step whose fields have not been checked yet. */
export type Made = { type: string } & Record<string, unknown>;

/** Reads options into fields of the same names, and `timeout` into `timeoutMs`. */
export function optionsOf(
  node: Node | undefined,
  scope: Scope,
  known: string[] = [],
): Record<string, unknown> {
  const { timeout, ...others } = scope.options(node, [...known, 'timeout']);
  return {
    ...others,
    timeoutMs: timeout === undefined ? undefined : scope.timeout(fieldsOf(node).get('timeout')),
  };
}

export function typed(target: Target, node: Node | undefined, scope: Scope): string {
  const clues = typeof target === 'string' ? target : (target.name ?? strategyOf(target).value);
  return scope.draft.typed(scope.text(node), clues);
}

function optionIn(option: unknown): unknown {
  if (Array.isArray(option)) return option.map(optionIn);
  if (typeof option !== 'object' || option === null) return option;
  const [only, another] = Object.entries(option);
  if (!only || another || only[0] === 'index')
    throw new Unsupported('An option is chosen by its label or its value');
  return only[1];
}

/** The exporter scrolls with one of three short functions. */
function scrollIn(node: Node | undefined, scope: Scope): Record<string, unknown> {
  const links = chainOf(resultOf(node));
  const [first, second] = links[1]?.args ?? [];
  if (shapeOf(links) === 'area.scrollBy()')
    return { by: { x: scope.number(first) || undefined, y: scope.number(second) || undefined } };
  const top =
    shapeOf(links) === 'area.scrollTo()' ? fieldsOf(first, ['top']).get('top') : undefined;
  if (top && shapeOf(chainOf(top)) === 'area.scrollHeight') return { to: 'bottom' };
  if (top && scope.number(top) === 0) return { to: 'top' };
  throw new Unsupported('No step runs a script on an element. Use evaluate');
}

export const scrolled = (target: Target): Target | undefined =>
  JSON.stringify(target) === '{"css":"html"}' ? undefined : target;

export function onElement(target: Target, { name, args = [] }: Link, scope: Scope): Made {
  const [first, second] = args;
  switch (name) {
    case 'click':
    case 'dblclick': {
      const { clickCount, ...fields } = optionsOf(first, scope, [
        'position',
        'button',
        'modifiers',
        'clickCount',
      ]);
      return { type: 'click', target, ...fields, count: name === 'dblclick' ? 2 : clickCount };
    }
    case 'hover':
      return { type: name, target, ...optionsOf(first, scope, ['position']) };
    case 'check':
    case 'uncheck':
      return { type: name, target, ...optionsOf(first, scope) };
    case 'setChecked':
      return {
        type: scope.value(first) === true ? 'check' : 'uncheck',
        target,
        ...optionsOf(second, scope),
      };
    case 'fill':
      return {
        type: name,
        target,
        value: typed(target, first, scope),
        ...optionsOf(second, scope),
      };
    case 'clear':
      return { type: 'fill', target, value: '', ...optionsOf(first, scope) };
    case 'type':
    case 'pressSequentially': {
      const { timeoutMs } = optionsOf(second, scope, ['delay']);
      return { type: 'type', target, value: typed(target, first, scope), timeoutMs };
    }
    case 'press':
      return { type: name, target, key: scope.text(first), ...optionsOf(second, scope) };
    case 'selectOption':
      return {
        type: 'select',
        target,
        value: optionIn(scope.value(first)),
        ...optionsOf(second, scope),
      };
    case 'setInputFiles':
      return {
        type: 'upload',
        target,
        files: [scope.value(first)].flat(),
        ...optionsOf(second, scope),
      };
    case 'dragTo': {
      const given = optionsOf(second, scope, ['sourcePosition', 'targetPosition', 'steps']);
      const { sourcePosition: position, targetPosition: toPosition, timeoutMs } = given;
      return { type: 'drag', target, to: targetIn(first, scope), position, toPosition, timeoutMs };
    }
    case 'scrollIntoViewIfNeeded':
      return { type: 'scroll', target, ...optionsOf(first, scope) };
    case 'evaluate':
      return { type: 'scroll', target: scrolled(target), ...scrollIn(first, scope) };
    case 'waitFor': {
      const { state = 'visible', timeoutMs } = optionsOf(first, scope, ['state']);
      if (state === 'attached') return { type: 'assertCount', target, min: 1, timeoutMs };
      if (state === 'detached') return { type: 'assertCount', target, count: 0, timeoutMs };
      return { type: state === 'hidden' ? 'assertHidden' : 'assertVisible', target, timeoutMs };
    }
    default:
      throw new Unsupported(`No step does what "${name}" does`);
  }
}

const moves = new Map([
  ['goBack', 'back'],
  ['goForward', 'forward'],
  ['reload', 'reload'],
]);
const settled: Made = { type: 'wait', until: 'settled' };
const takesSelector =
  /^(click|dblclick|hover|check|uncheck|fill|type|press|selectOption|setInputFiles|waitForSelector)$/;

function onPage({ name, args = [] }: Link, scope: Scope): Made[] {
  const [first, second] = args;
  const move = moves.get(name);
  const arriving = (step: Made, options?: Node): Made[] => {
    const { waitUntil, timeoutMs } = optionsOf(options, scope, ['waitUntil']);
    return [{ ...step, timeoutMs }, ...(waitUntil === 'networkidle' ? [settled] : [])];
  };
  if (move) return arriving({ type: move }, first);
  if (takesSelector.test(name)) {
    // These older methods take the first match.
    const action = { name: name === 'waitForSelector' ? 'waitFor' : name, args: args.slice(1) };
    const isAbsence = /"(hidden|detached)"/.test(
      second && action.name === 'waitFor' ? outlineOf(second) : '',
    );
    return [onElement({ css: scope.text(first), nth: isAbsence ? undefined : 0 }, action, scope)];
  }
  switch (name) {
    case 'goto':
      return arriving({ type: name, url: scope.text(first) }, second);
    case 'waitForTimeout':
      return [{ type: 'wait', ms: scope.number(first) }];
    case 'waitForURL': {
      const expected = scope.expected(first);
      if ('matches' in expected) return arriving({ type: 'assertURL', ...expected }, second);
      if (!expected.value.includes('*'))
        return arriving({ type: 'assertURL', ...expected, exact: true }, second);
      if (expected.value.includes('{'))
        throw new Unsupported('No step matches this glob. Use assertURL');
      const pattern = expected.value.replaceAll(
        /\*\*|[\\^$.*+?()[\]}|]/g,
        (mark) => ({ '**': '.*', '*': '[^/]*' })[mark] ?? `\\${mark}`,
      );
      const start = pattern.startsWith('/') ? '^[^/]*//[^/]*' : '^';
      return arriving({ type: 'assertURL', matches: `${start}${pattern}$` }, second);
    }
    case 'setViewportSize': {
      const { width, height } = scope.options(first, ['width', 'height']);
      setViewport(scope.draft, Number(width), Number(height));
      return [];
    }
    case 'close':
      return [{ type: 'closeTab' }];
    case 'waitForLoadState':
      if (scope.value(first) === 'networkidle') return [settled];
      scope.draft.note('Steps wait for the page by themselves');
      return [];
    case 'screenshot':
    case 'pause':
      scope.draft.note('It has no effect on the page or the verdict');
      return [];
    default:
      throw new Unsupported(`No step does what "${name}" does`);
  }
}

/** The status that `.then(loaded)` expects. */
function statusIn(check: Node | undefined, scope: Scope): number | undefined {
  if (!scope.hasHelper('loaded')) throw new Unsupported('No step does this');
  if (isName(check, 'loaded')) return undefined;
  const links = chainOf(resultOf(check));
  if (shapeOf(links) !== 'loaded()') throw new Unsupported('No step does this');
  return scope.number(links[0]?.args?.[1]);
}

/** The steps for a call on a page, its keyboard or a locator. */
export function actionsIn(links: Link[], scope: Scope): Made[] {
  const last = links.at(-1);
  const before = links.slice(0, -1);
  if (!last?.args) throw new Unsupported('No step does this');
  if (shapeOf(links) === 'travel()' && scope.hasHelper('travel')) {
    const [, way, options] = last.args;
    return onPage({ name: scope.plain(way), args: options ? [options] : [] }, scope);
  }
  if (last.name === 'then' && last.args.length === 1) {
    const status = statusIn(last.args[0], scope);
    return actionsIn(before, scope).map((step) => (step === settled ? step : { ...step, status }));
  }
  if (links.length === 3 && links[1]?.name === 'keyboard') {
    locate(links.slice(0, 1), scope);
    const text = scope.text(last.args[0]);
    if (last.name === 'press') return [{ type: 'press', key: text }];
    if (last.name === 'type' || last.name === 'insertText') return [{ type: 'type', value: text }];
    throw new Unsupported('No step holds a key. Use press');
  }
  const located = locate(before, scope);
  return located.target || located.frame
    ? [onElement(targetOf(located), last, scope)]
    : onPage(last, scope);
}

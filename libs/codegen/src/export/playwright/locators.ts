import {
  invalidInput,
  strategyOf,
  type Target,
  type TargetQuery,
  type WebStrategy,
} from '@matinee/steps';
import { call, options } from './source.ts';
import type { Writer } from './writer.ts';

const methods: Record<Exclude<WebStrategy, 'css'>, string> = {
  role: 'getByRole',
  label: 'getByLabel',
  placeholder: 'getByPlaceholder',
  text: 'getByText',
  testId: 'getByTestId',
  alt: 'getByAltText',
  title: 'getByTitle',
};

const simple = String.raw`(?:[#.]-?[A-Za-z_][\w-]*|\[[^\]]+\]|:[a-z-]+(?:\([^()]*\))?)`;
const compound = String.raw`(?:(?:[a-z][a-z\d-]*|\*)${simple}*|${simple}+)`;
const selector = new RegExp(String.raw`^${compound}(?:(?: ?[>+~,] ?| )${compound})*$`);
const mayBeCss = (text: string): boolean => /[#.[>:]/.test(text) && selector.test(text);

const css = (root: string, source: string, writer: Writer): string =>
  call(`${root}.locator`, writer.text(source));

function query(root: string, target: TargetQuery, writer: Writer): string {
  const { strategy, value } = strategyOf(target);
  if (strategy === 'css') return css(root, value, writer);
  if (
    strategy === 'id' ||
    strategy === 'description' ||
    strategy === 'class' ||
    strategy === 'point'
  )
    throw invalidInput(`a target by "${strategy}" is for Android`);
  const comparesText = strategy === 'role' ? target.name !== undefined : strategy !== 'testId';
  const exact = comparesText && target.exact !== false ? 'true' : undefined;
  return call(
    `${root}.${methods[strategy]}`,
    writer.text(value),
    options({ name: writer.value(target.name), exact }),
  );
}

function rootOf({ scope, frame }: TargetQuery, writer: Writer): string {
  if (scope !== undefined) return locator(inFrame(scope, frame), writer);
  return frame === undefined ? 'page' : `${locator(frame, writer)}.contentFrame()`;
}

function inFrame(scope: Target, frame: Target | undefined): Target {
  if (frame === undefined) return scope;
  if (typeof scope !== 'string') return { frame, ...scope };
  return mayBeCss(scope) ? { css: scope, frame } : { text: scope, frame };
}

/** Hidden matches are passed over, unless `hidden` keeps them. */
export function locator(target: Target, writer: Writer, { hidden = false } = {}): string {
  if (typeof target === 'string') {
    const text = query('page', { text: target }, writer);
    const either = mayBeCss(target) ? `${css('page', target, writer)}.or(${text})` : text;
    return hidden ? either : `${either}.visible()`;
  }
  let code = query(rootOf(target, writer), target, writer);
  if (target.hasText !== undefined) code += `.filter({ hasText: ${writer.text(target.hasText)} })`;
  if (target.nth !== undefined) return `${code}.visible().nth(${target.nth})`;
  // Roles already leave out what is hidden.
  return hidden || target.role !== undefined ? code : `${code}.visible()`;
}

/** The innermost scope or frame of a target, whose loss must not look like the target's absence. */
export function container(target: Target, writer: Writer): string | undefined {
  if (typeof target === 'string') return undefined;
  const outer = target.scope === undefined ? target.frame : inFrame(target.scope, target.frame);
  return outer === undefined ? undefined : locator(outer, writer);
}

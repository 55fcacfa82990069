import type { Node } from '@babel/types';
import { Unsupported } from '../draft.ts';
import { type Made, optionsOf, scrolled } from './actions.ts';
import { locate, targetIn, targetOf } from './locators.ts';
import type { Scope } from './scope.ts';
import { chainOf, fieldsOf, type Link, resultOf, shapeOf } from './syntax.ts';

function sourceIn(reader: Node | undefined, scope: Scope): Record<string, unknown> {
  const links = chainOf(resultOf(reader));
  const { name = '', args = [] } = links.at(-1) ?? {};
  if (shapeOf(links) === 'page.url()') return { from: 'url' };
  if (name === 'getAttribute')
    return { target: targetOf(locate(links.slice(0, -1), scope)), attribute: scope.text(args[0]) };
  if (links.length === 1 && scope.hasHelper(name)) {
    if (name === 'clipboard') return { from: 'clipboard' };
    if (name === 'textOrValue') return { target: targetIn(args[0], scope) };
  }
  throw new Unsupported('No step reads this');
}

function expectResponse([expected, timeout]: Node[], scope: Scope): Made {
  const known = ['url', 'method', 'status', 'requestContains', 'bodyContains', 'jsonPath', 'not'];
  const fields = fieldsOf(expected, [...known, 'value', 'since']);
  const [value, since] = [fields.get('value'), fields.get('since')];
  const mark = since ? chainOf(since) : [];
  if (since && shapeOf(mark) !== 'began.get()') throw new Unsupported('Its "since" is not a step');
  return {
    type: 'assertResponse',
    ...Object.fromEntries(known.map((name) => [name, scope.value(fields.get(name))])),
    ...(value && scope.expected(value)),
    since: since && scope.earlierStep(mark[1]?.args?.[0]),
    timeoutMs: scope.timeout(timeout),
  };
}

/** The step that the exporter wrote as a call to one of its helpers. */
export function helperStep({ name, args = [] }: Link, scope: Scope): Made {
  const [first, second, third] = args;
  const aimed = (): object => ({ target: targetIn(first, scope), ...optionsOf(third, scope) });
  switch (name) {
    case 'fill':
      return { type: name, ...aimed(), value: scope.text(second) };
    case 'select':
      return { type: name, ...aimed(), value: scope.value(second) };
    case 'append':
      return { type: 'type', ...aimed(), value: scope.text(second) };
    case 'setChecked':
      return { type: scope.value(second) === true ? 'check' : 'uncheck', ...aimed() };
    case 'upload':
      return { type: name, ...aimed(), files: scope.value(second) };
    case 'scrollUntil': {
      const [target, until] = [scrolled(targetIn(first, scope)), targetIn(second, scope)];
      return { type: 'scroll', target, until, timeoutMs: scope.timeout(third) };
    }
    case 'evaluate':
      return { type: name, script: scope.plain(second) };
    case 'asText': {
      const [inner, another] = first ? chainOf(first) : [];
      if (!inner || another || !scope.hasHelper(inner.name))
        throw new Unsupported('No step does this');
      return helperStep(inner, scope);
    }
    case 'extract':
      return {
        type: name,
        ...sourceIn(first, scope),
        pattern: scope.pattern(third),
        timeoutMs: scope.timeout(second),
      };
    case 'send': {
      const known = ['method', 'headers', 'json', 'status', 'jsonPath'];
      return { type: 'request', url: scope.text(second), ...optionsOf(third, scope, known) };
    }
    case 'pageCheck':
      return scope.options(first, ['type', 'failOn', 'extras', 'prompt', 'timeoutMs']) as Made;
    case 'expectResponse':
      return expectResponse(args, scope);
    case 'expectDownload':
      return {
        type: 'assertDownload',
        ...scope.options(first, ['filename', 'contains']),
        timeoutMs: scope.timeout(second),
      };
    default:
      throw new Unsupported('No step does this');
  }
}

/** The step for a call on the exporter's `tabs`. */
export function tabStep({ name, args: [first, second] = [] }: Link, scope: Scope): Made {
  if (name === 'switchTo')
    return { type: 'switchTab', url: scope.text(first), timeoutMs: scope.timeout(second) };
  if (name === 'close')
    return { type: 'closeTab', url: scope.value(second), timeoutMs: scope.timeout(first) };
  if (name !== 'switchUser') throw new Unsupported('No step does this');
  return {
    type: name,
    user: scope.text(first),
    storageStateId: second && signInAt(scope.plain(second)),
  };
}

/** The exporter keeps a stored sign-in in a file that is named after its id. */
export const signInAt = (file: string): string =>
  /^playwright\/\.auth\/([\da-f-]{36})\.json$/.exec(file)?.[1] ?? file;

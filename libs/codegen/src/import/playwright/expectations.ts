import type { Node } from '@babel/types';
import { collapse } from '@matinee/basics';
import { Unsupported } from '../draft.ts';
import { anyPart } from '../patterns.ts';
import { type Made, optionsOf, typed } from './actions.ts';
import { locate, locatorIn, targetOf } from './locators.ts';
import type { Located, Scope } from './scope.ts';
import { checkpointIn } from './screenshots.ts';
import { chainOf, fieldsOf, functionIn, isName, type Link, resultOf, shapeOf } from './syntax.ts';

interface Matcher {
  name: string;
  args: Node[];
  not?: true;
}

const states = new Map<string, [string, string]>([
  ['toBeVisible', ['assertVisible', 'assertHidden']],
  ['toBeHidden', ['assertHidden', 'assertVisible']],
  ['toBeEnabled', ['assertEnabled', 'assertDisabled']],
  ['toBeDisabled', ['assertDisabled', 'assertEnabled']],
  ['toBeChecked', ['assertChecked', 'assertUnchecked']],
]);

const noCheck = ({ name, not }: Matcher): Unsupported =>
  new Unsupported(`No step checks what "${not ? 'not.' : ''}${name}" does here`);

/** `assertCount` counts hidden matches too. */
function counted(located: Located): Made {
  const { isVisible, target } = located;
  if (isVisible && target?.role === undefined && target?.nth === undefined)
    throw new Unsupported('No step counts only the visible matches. Use assertTexts');
  return { type: 'assertCount', target: targetOf(located) };
}

function partOf(template: string, scope: Scope): ReturnType<typeof anyPart> {
  const part = anyPart(template);
  if ('value' in part) scope.draft.note('Text with a variable must match whole words');
  return part;
}

function textCheck(located: Located, matcher: Matcher, scope: Scope): Made {
  const { name, args, not } = matcher;
  const target = targetOf(located);
  const { timeoutMs } = optionsOf(args[1], scope, ['useInnerText']);
  if (args[0]?.type === 'ArrayExpression') {
    if (not || name !== 'toHaveText') throw noCheck(matcher);
    return { type: 'assertTexts', target, values: scope.value(args[0]), timeoutMs };
  }
  const expected = scope.expected(args[0]);
  const isEmpty = 'value' in expected && expected.value === '';
  if (isEmpty && name === 'toContainText')
    throw new Unsupported('Every text contains the empty one');
  const exact = (name === 'toHaveText' && 'value' in expected && !isEmpty) || undefined;
  // A check for absence finds a part of a word as it is.
  const isPart = name === 'toContainText' && 'value' in expected && !not && !scope.isExported;
  const wanted = isPart ? partOf(collapse(expected.value), scope) : expected;
  return { type: 'assertText', target, ...wanted, exact, not, timeoutMs };
}

function ofElement(located: Located, matcher: Matcher, scope: Scope): Made {
  const { name, args, not } = matcher;
  const [first, second, third] = args;
  const target = targetOf(located);
  const state = states.get(name);
  if (state) return { type: state[not ? 1 : 0], target, ...optionsOf(first, scope) };
  switch (name) {
    case 'toHaveText':
    case 'toContainText':
      return textCheck(located, matcher, scope);
    case 'toBeEmpty':
      return { type: 'assertText', target, value: '', not, ...optionsOf(first, scope) };
    case 'toHaveValue': {
      const matches = scope.pattern(first);
      // The exporter's own values stay as the test had them.
      const isExported =
        located.isVisible ||
        scope.hasHelper('fill') ||
        isName(fieldsOf(second).get('timeout'), 'timeout');
      const value = matches ?? (isExported ? scope.text(first) : typed(target, first, scope));
      return {
        type: 'assertValue',
        target,
        [matches ? 'matches' : 'value']: value,
        not,
        ...optionsOf(second, scope),
      };
    }
    case 'toHaveAttribute': {
      const hasValue = second !== undefined && second.type !== 'ObjectExpression';
      const expected = hasValue ? scope.expected(second) : { matches: '^' };
      const options = optionsOf(hasValue ? third : second, scope);
      return {
        type: 'assertAttribute',
        target,
        attribute: scope.text(first),
        ...expected,
        not,
        ...options,
      };
    }
    case 'toHaveClass':
    case 'toHaveId': {
      const attribute = name === 'toHaveId' ? 'id' : 'class';
      return {
        type: 'assertAttribute',
        target,
        attribute,
        ...scope.expected(first),
        not,
        ...optionsOf(second, scope),
      };
    }
    case 'toHaveCount': {
      const count = scope.number(first);
      if (not && count !== 0) throw noCheck(matcher);
      return {
        ...counted(located),
        ...(not ? { min: 1 } : { count }),
        ...optionsOf(second, scope),
      };
    }
    case 'toBeAttached':
      if (located.isVisible)
        return { type: not ? 'assertHidden' : 'assertVisible', target, ...optionsOf(first, scope) };
      return { type: 'assertCount', target, count: not ? 0 : 1, ...optionsOf(first, scope) };
    default:
      throw noCheck(matcher);
  }
}

function ofPage(matcher: Matcher, scope: Scope): Made {
  const { name, args, not } = matcher;
  if (name !== 'toHaveURL' && name !== 'toHaveTitle') throw noCheck(matcher);
  const expected = scope.expected(args[0]);
  const type = name === 'toHaveURL' ? 'assertURL' : 'assertTitle';
  return {
    type,
    ...expected,
    exact: 'value' in expected || undefined,
    not,
    ...optionsOf(args[1], scope),
  };
}

/** A check of what a call gives, such as `page.url()`. */
function ofResult(subject: Link[], matcher: Matcher, scope: Scope): Made | undefined {
  const { name, args, not } = matcher;
  const [root, read] = subject;
  if (subject.length === 2 && /^(url|title)$/.test(read?.name ?? '')) {
    if (locate(subject.slice(0, 1), scope).target || !/^to(Be|Equal|Contain|Match)$/.test(name))
      throw noCheck(matcher);
    const exact = name === 'toBe' || name === 'toEqual' || undefined;
    const expected = scope.expected(args[0]);
    const isPart = !exact && 'value' in expected && !scope.isExported;
    return {
      type: read?.name === 'url' ? 'assertURL' : 'assertTitle',
      ...(isPart ? partOf(expected.value, scope) : expected),
      exact,
      not,
    };
  }
  if (subject.length !== 1 || !root?.args || !scope.hasHelper(root.name)) return undefined;
  if (root.name === 'evaluate' && name === 'toBe' && !not && scope.value(args[0]) === true)
    return { type: 'assertScript', script: scope.plain(root.args[1]) };
  const message = args[0] ? chainOf(args[0]) : [];
  const isMessage = /^expect\.string(Containing|Matching)\(\)$/.test(shapeOf(message));
  if (root.name !== 'messages' || name !== 'toContainEqual' || !isMessage) throw noCheck(matcher);
  const source = scope.options(root.args[0], ['url', 'direction']);
  return { type: 'assertWebSocket', ...source, ...scope.expected(message[1]?.args?.[0]), not };
}

/** The exporter's form of a count between two bounds. */
function countInRange(retried: Node | undefined, scope: Scope): Made {
  const [first, ...checks] = functionIn(retried).body;
  const init =
    first?.type === 'VariableDeclaration' && first.declarations.length === 1
      ? first.declarations[0]?.init
      : undefined;
  const counting = init ? chainOf(init) : [];
  if (counting.at(-1)?.name !== 'count') throw new Unsupported('No step retries a block of code');
  const bounds = checks.map((check): [string, number] => {
    const links = check.type === 'ExpressionStatement' ? chainOf(check.expression) : [];
    const side = /^expect\(\)\.toBe(Greater|Less)ThanOrEqual\(\)$/.exec(shapeOf(links))?.[1];
    if (!side || !isName(links[0]?.args?.[0], 'count'))
      throw new Unsupported('No step retries a block of code');
    return [side === 'Less' ? 'max' : 'min', scope.number(links[1]?.args?.[0])];
  });
  return { ...counted(locate(counting.slice(0, -1), scope)), ...Object.fromEntries(bounds) };
}

/** The step for a chain that starts with `expect`. A soft one fails its test too. */
export function expectationIn(links: Link[], scope: Scope): Made {
  const shape = /^expect(\.soft|\.poll)?\(\)(\.not)?\.(\w+)\(\)$/.exec(shapeOf(links));
  const [subject, settings] = links.find(({ args }) => args)?.args ?? [];
  if (!shape || !subject) throw new Unsupported('No step checks this');
  const [, kind, not, name = ''] = shape;
  const matcher: Matcher = { name, args: links.at(-1)?.args ?? [], not: not ? true : undefined };
  if (name === 'toPass' && !not)
    return { ...countInRange(subject, scope), ...optionsOf(matcher.args[0], scope) };

  const isPolled = kind === '.poll';
  const result = ofResult(chainOf(isPolled ? resultOf(subject) : subject), matcher, scope);
  if (result) return { ...result, ...optionsOf(isPolled ? settings : undefined, scope) };
  if (isPolled || !chainOf(subject).some(({ name: root }) => scope.lookUp(root)))
    throw noCheck(matcher);
  const located = locatorIn(subject, scope);
  const isElement = Boolean(located.target ?? located.frame);
  if (name === 'toHaveScreenshot' && !not)
    return checkpointIn(matcher.args, isElement ? targetOf(located) : undefined, scope);
  return isElement ? ofElement(located, matcher, scope) : ofPage(matcher, scope);
}

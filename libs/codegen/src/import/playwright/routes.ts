import type { Node, Statement } from '@babel/types';
import { impliedType } from '../../export/playwright/settings.ts';
import { Unsupported } from '../draft.ts';
import { targetIn } from './locators.ts';
import type { Scope } from './scope.ts';
import { configure } from './settings.ts';
import {
  chainOf,
  fieldsOf,
  functionIn,
  type Link,
  outlineOf,
  parseCode,
  resultOf,
  shapeOf,
} from './syntax.ts';

const noRule = 'No network rule does this. Add networkRules';

/** The literal in a statement that is otherwise the same as `code`, which has a `0` in its place. */
function blankIn(statement: Statement | undefined, code: string): unknown {
  const [wrapper] = parseCode(`async () => { ${code} }`).program.body;
  const [form] = wrapper?.type === 'ExpressionStatement' ? functionIn(wrapper.expression).body : [];
  if (!statement || !form) return undefined;
  const literal = /\{"type":"(?:Numeric|String)Literal","value":(\d+|"\w+")\}/;
  const outline = outlineOf(statement);
  const isSame = outline.replace(literal, '') === outlineOf(form).replace(literal, '');
  return isSame ? JSON.parse(literal.exec(outline)?.[1] ?? 'null') : undefined;
}

const callIn = (statement: Statement | undefined): Link[] =>
  statement?.type === 'ExpressionStatement' ? chainOf(statement.expression) : [];

function stubIn(options: Node | undefined, scope: Scope): object {
  const { contentType, headers, ...reply } = scope.options(options, [
    'status',
    'headers',
    'contentType',
    'body',
  ]);
  // A rule tells JSON and HTML by its body.
  const isImplied = contentType === undefined || contentType === impliedType(String(reply.body));
  return {
    action: 'stub',
    ...reply,
    headers: isImplied ? headers : { ...(headers as object), 'content-type': contentType },
  };
}

function actionIn(body: Statement[], scope: Scope): object {
  const [first, second, third] = body;
  const last = callIn(body.at(-1));
  const [options] = last[1]?.args ?? [];
  const shape = third ? '' : shapeOf(last);
  if (!second && shape === 'route.abort()') return { action: 'block' };
  if (!second && shape === 'answerFrom()' && scope.hasHelper('answerFrom'))
    return { action: 'mock', redirectUrl: scope.text(last[0]?.args?.[1]) };
  if (!second && shape === 'route.fulfill()') return stubIn(options, scope);
  const delayMs = blankIn(first, 'await new Promise((done) => setTimeout(done, 0));');
  if (delayMs !== undefined && shape === 'route.fallback()' && !options)
    return { action: 'delay', delayMs };
  const init = first?.type === 'VariableDeclaration' ? first.declarations[0]?.init : undefined;
  const fetching = init ? chainOf(init) : [];
  if (
    shape !== 'route.fulfill()' ||
    shapeOf(fetching) !== 'route.fetch()' ||
    !fieldsOf(options, ['response']).size
  )
    throw new Unsupported(noRule);
  return { action: 'mock', redirectUrl: scope.options(fetching[1]?.args?.[0], ['url']).url };
}

function ruleIn([pattern, handler, options]: Node[], scope: Scope): object {
  if (options) throw new Unsupported(noRule);
  const { body } = functionIn(handler);
  const method = blankIn(body[0], 'if (route.request().method() !== 0) return route.fallback();');
  const urlPattern =
    pattern?.type === 'RegExpLiteral'
      ? `/${pattern.pattern}/${pattern.flags}`
      : scope.text(pattern);
  return { urlPattern, method, ...actionIn(body.slice(method === undefined ? 0 : 1), scope) };
}

/** Reads a route, an overlay or a fixed clock into the test's settings. Says whether the call is one. */
export function readSetUp(links: Link[], scope: Scope): boolean {
  const { settings, isUnderWay } = scope.draft;
  const shape = shapeOf(links);
  const args = links.at(-1)?.args ?? [];
  if (shape === 'page.clock.setFixedTime()') {
    if (isUnderWay) throw new Unsupported('A fixed clock holds for the whole of a test');
    const time = args[0]?.type === 'NewExpression' ? args[0].arguments[0] : args[0];
    configure({ emulation: { ...settings.emulation, clock: scope.text(time) } }, scope);
    return true;
  }
  const isRoute = /^(page|page\.context\(\))\.route\(\)$/.test(shape);
  if (!isRoute && !(shape === 'dismissOverlay()' && scope.hasHelper('dismissOverlay')))
    return false;
  if (isUnderWay) throw new Unsupported('Network rules and overlays hold for the whole of a test');
  if (isRoute) {
    // Playwright tries the last route first.
    configure({ networkRules: [ruleIn(args, scope), ...(settings.networkRules ?? [])] }, scope);
    return true;
  }
  const pair = resultOf(args[1]);
  const [when, click] =
    pair.type === 'ArrayExpression'
      ? pair.elements.map((node) => targetIn(node ?? undefined, scope))
      : [];
  configure({ overlays: [...(settings.overlays ?? []), { when, click }] }, scope);
  return true;
}

import type { Node } from '@babel/types';
import type { Target } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import type { Made } from './actions.ts';
import { locatorIn, targetOf } from './locators.ts';
import type { Scope } from './scope.ts';
import { fieldsOf } from './syntax.ts';

function masksIn(node: Node | undefined, scope: Scope): Target[] | undefined {
  if (!node) return undefined;
  if (node.type !== 'ArrayExpression') throw new Unsupported('Masks are a list of locators');
  return node.elements.flatMap((item) => (item ? targetOf(locatorIn(item, scope)) : []));
}

/** The checkpoint for `toHaveScreenshot`. */
export function checkpointIn(args: Node[], target: Target | undefined, scope: Scope): Made {
  const [first, second] = args;
  const isNamed = first !== undefined && first.type !== 'ObjectExpression';
  const fields = fieldsOf(isNamed ? second : first, ['fullPage', 'mask', 'timeout']);
  const fullPage = fields.get('fullPage');
  return {
    type: 'visualCheckpoint',
    name: isNamed ? scope.plain(first).replace(/\.png$/i, '') : undefined,
    target,
    fullPage: (fullPage && scope.value(fullPage)) || undefined,
    mask: masksIn(fields.get('mask'), scope),
    timeoutMs: scope.timeout(fields.get('timeout')),
  };
}

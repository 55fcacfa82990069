import type { Node } from '@babel/types';
import { Unsupported } from '../draft.ts';
import type { Scope } from './scope.ts';
import { chainOf, functionIn, shapeOf } from './syntax.ts';

/** The answer that a handler gives, if all it does is answer and log, as a recorded one does. */
export function answerIn(handler: Node | undefined, scope: Scope): object {
  const [answer, another] = functionIn(handler)
    .body.map((line) => (line.type === 'ExpressionStatement' ? chainOf(line.expression) : []))
    .filter((links) => shapeOf(links) !== 'console.log()');
  const verb = /^\w+\.(accept|dismiss)\(\)(\.catch\(\))?$/.exec(shapeOf(answer ?? []))?.[1];
  if (verb === undefined || another)
    throw new Unsupported("A step's dialog field can answer a dialog, and do nothing else");
  // A handler that is never called fails nothing.
  return { accept: verb === 'accept', text: scope.value(answer?.[1]?.args?.[0]), optional: true };
}

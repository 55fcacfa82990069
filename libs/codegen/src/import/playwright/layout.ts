import type { Node, Statement } from '@babel/types';
import { invalidInput } from '@matinee/steps';
import { chainOf, functionIn, placeOf, shapeOf } from './syntax.ts';

/** A call of `test`, and what surrounds it. */
export interface Declared {
  title: string;
  call: Node;
  /** The other statements of the file, and of the groups that it is in. */
  around: Statement[];
  /** Such as `test.skip`. */
  modifier?: string;
  /** The constant that holds its data rows. */
  rows?: string;
}

type Group = Omit<Declared, 'call'>;

const declaration =
  /^test(\.describe)?(?:\.(?:only|serial|parallel))*(\.skip|\.fixme|\.fail)?\(\)$/;
const rowLoop = /^for \(const \[index, row\] of (\w+)\.entries\(\)\)/;
const maxWork = 10_000_000;

const isFunction = (node?: Node): boolean =>
  node?.type === 'ArrowFunctionExpression' || node?.type === 'FunctionExpression';

function titleOf(node: Node | undefined, text: string): string {
  if (node?.type === 'StringLiteral') return node.value;
  if (node?.type !== 'TemplateLiteral')
    return node && !isFunction(node) ? placeOf(node, text).what : '';
  return node.quasis
    .map(({ value }) => value.cooked)
    .join('…')
    .replace(/ \(row …\)$/, '');
}

/** Every test that a file declares, in order. */
export function declaredTests(statements: Statement[], text: string): Declared[] {
  const tests: Declared[] = [];
  let work = 0;

  /** Each test reads the code around it again. */
  function spend(characters: number): void {
    work += characters;
    if (work > maxWork) throw invalidInput('this file has too many tests and hooks: split it');
  }

  function entryFor(node: Statement): ((group: Group) => void) | undefined {
    if (node.type === 'ForOfStatement' && node.body.type === 'BlockStatement') {
      const { body } = node.body;
      const rows = rowLoop.exec(placeOf(node, text).what)?.[1];
      // Any other loop stays around its tests, as code that is not read.
      return (group) =>
        visit(body, rows ? { ...group, rows } : { ...group, around: [...group.around, node] });
    }
    if (node.type !== 'ExpressionStatement') return undefined;
    const links = chainOf(node.expression);
    const args = links.at(-1)?.args ?? [];
    const [shape, isGroup, modifier] = declaration.exec(shapeOf(links)) ?? [];
    if (!shape || (modifier && (args.length < 2 || !isFunction(args.at(-1))))) return undefined;
    if (isGroup && !isFunction(args.at(-1))) return undefined;
    return (group) => {
      const title = [group.title, titleOf(args[0], text)].filter(Boolean).join(' › ');
      const inner = { ...group, title, modifier: modifier ? shape.slice(0, -2) : group.modifier };
      if (isGroup) return visit(functionIn(args.at(-1)).body, inner);
      spend(group.around.reduce((sum, { start, end }) => sum + (end ?? 0) - (start ?? 0), 0));
      tests.push({ ...inner, call: node.expression });
    };
  }

  function visit(nodes: Statement[], group: Group): void {
    spend(group.around.length);
    const entries = nodes.map(entryFor);
    const around = [...group.around, ...nodes.filter((_node, index) => !entries[index])];
    for (const entry of entries) entry?.({ ...group, around });
  }

  visit(statements, { title: '', around: [] });
  return tests;
}

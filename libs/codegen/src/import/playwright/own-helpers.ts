import type { Statement } from '@babel/types';
import { helpers } from '../../export/playwright/helpers/index.ts';
import { outlineOf, parseCode } from './syntax.ts';

let outlines: Set<string> | undefined;

/** Whether a statement is part of the exporter's helpers. An edited one may check something else. */
export function isOwnHelper(statement: Statement): boolean {
  outlines ??= new Set(
    Object.values(helpers).flatMap(({ code }) => parseCode(code).program.body.map(outlineOf)),
  );
  return outlines.has(outlineOf(statement));
}

export function namesDeclaredBy(statement: Statement): string[] {
  if (statement.type === 'VariableDeclaration')
    return statement.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? id.name : []));
  const isNamed = statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration';
  return isNamed && statement.id ? [statement.id.name] : [];
}

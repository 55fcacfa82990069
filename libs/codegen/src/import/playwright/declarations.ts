import type { Node, VariableDeclaration } from '@babel/types';
import { variables } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import type { Made } from './actions.ts';
import { locate } from './locators.ts';
import type { Binding, Scope } from './scope.ts';
import { bare, chainOf, isName, keyOf, shapeOf } from './syntax.ts';

const textBinding = (name: string, node: Node, scope: Scope): Binding => {
  const template = scope.text(node);
  const secret = scope.draft.stored(template, name);
  return {
    kind: 'text',
    pieces: secret === template ? scope.pieces(node) : [{ variable: secret.slice(2, -2) }],
  };
};

/** What a constant stands for, where that is known without running anything. */
export function bindingOf(name: string, init: Node, scope: Scope): Binding {
  const node = bare(init);
  const links = chainOf(node);
  const root = scope.lookUp(links[0]?.name ?? '');
  if (root?.kind === 'tab' || root?.kind === 'locator') {
    const event =
      links.length === 2 && links[1]?.name === 'waitForEvent' && links[1].args?.length === 1
        ? scope.value(links[1].args[0])
        : undefined;
    if ((event === 'download' || event === 'popup') && init.type !== 'AwaitExpression')
      return { kind: event };
    // Naming a locator doesn't go to its tab.
    const { tab, hasSwitched } = scope.run;
    const located = locate(links, scope);
    Object.assign(scope.run, { tab, hasSwitched });
    return { kind: 'locator', located, tab: root.tab };
  }
  if (node.type === 'NumericLiteral' || node.type === 'BooleanLiteral')
    return { kind: 'value', value: node.value };
  return textBinding(name, node, scope);
}

/** The exporter's `vars`. A data row is spread over it. */
function declareVariables(node: Node, scope: Scope): void {
  if (node.type !== 'ObjectExpression') throw new Unsupported('No step does this');
  for (const field of node.properties) {
    if (
      field.type === 'SpreadElement' &&
      isName(field.argument, 'row') &&
      scope.draft.settings.rows
    )
      continue;
    const name = field.type === 'ObjectProperty' ? keyOf(field.key, field.computed) : undefined;
    if (field.type !== 'ObjectProperty' || name === undefined)
      throw new Unsupported('No step does this');
    setVariable(name, field.value, scope);
  }
}

export function setVariable(name: string, value: Node, scope: Scope): void {
  const { settings } = scope.draft;
  if (!variables.safeParse({ [name]: '' }).success)
    throw new Unsupported(`"${name}" can't be the name of a variable`);
  const template = scope.text(value);
  settings.vars ??= {};
  if (!Object.hasOwn(settings.vars, name)) settings.vars[name] = template;
  scope.run.variables.add(name);
}

/** Reads `const`, which gives a step where it awaits a download. */
export function declare({ kind, declarations }: VariableDeclaration, scope: Scope): Made[] {
  return declarations.flatMap(({ id, init }): Made[] => {
    if (id.type !== 'Identifier' || !init || kind !== 'const')
      throw new Unsupported('Only plain constants can be read');
    const { name } = id;
    const awaited =
      init.type === 'AwaitExpression' && init.argument.type === 'Identifier'
        ? scope.lookUp(init.argument.name)?.kind
        : undefined;
    if (awaited === 'download') {
      if (scope.run.hasDownloaded)
        throw new Unsupported(
          'The first download would satisfy it. Use assertDownload with a filename',
        );
      scope.run.hasDownloaded = true;
      return [{ type: 'assertDownload' }];
    }
    if (awaited === 'popup') {
      scope.bind(name, { kind: 'tab', tab: name });
      scope.useTab(name);
    } else if (name === 'vars') declareVariables(init, scope);
    else if (!isBookkeeping(name, init, scope)) {
      scope.bind(name, { kind: 'unknown' });
      scope.bind(name, bindingOf(name, init, scope));
    }
    return [];
  });
}

/** What the exporter declares to keep track of tabs and step flags. */
function isBookkeeping(name: string, init: Node, scope: Scope): boolean {
  if (name === 'passed' || name === 'began')
    return (
      init.type === 'NewExpression' && isName(init.callee, 'Map') && init.arguments.length === 0
    );
  const links = chainOf(init);
  if (name !== 'tabs' || shapeOf(links) !== 'Tabs.start()' || !scope.hasHelper('Tabs'))
    return false;
  if (links[1]?.args?.length !== 1)
    throw new Unsupported('Network rules, headers and overlays are not read from code');
  return true;
}

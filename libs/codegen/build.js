// Links helpers/ and the code that it shares with the replayer and the probe into src/generated:
// one piece of text for each top-level statement, with the pieces that it needs.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import ts from 'typescript';

const helpers = join(import.meta.dirname, 'helpers');
const roots = readdirSync(helpers, { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => join(helpers, file))
  .toSorted();
const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
const host = ts.createCompilerHost(options, true);
host.resolveModuleNameLiterals = (literals, from) =>
  literals.map(({ text }) =>
    /^(\.|@matinee\/)/.test(text) ? ts.resolveModuleName(text, from, options, host) : {},
  );
const program = ts.createProgram(roots, options, host);
const checker = program.getTypeChecker();

const pathOf = (node) => resolve(node.getSourceFile().fileName);
const isOwn = (node) => pathOf(node).startsWith(helpers);
const fileAt = (name) => program.getSourceFile(join(helpers, name));
const moduleOf = (specifier) => checker.getSymbolAtLocation(specifier)?.valueDeclaration;
const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
const isLink = (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node);
const isExported = ({ modifiers }) =>
  modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);

function namesIn(node) {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(namesIn);
  if (!node.name) return [];
  return ts.isIdentifier(node.name) ? [node.name.text] : node.name.elements.flatMap(namesIn);
}

const exportsOf = (file) =>
  file.statements.filter(isExported).flatMap((node) => namesIn(node).map((name) => [name, node]));
const standIns = new Map(
  roots
    .filter((path) => path.includes('stand-ins'))
    .flatMap((path) => exportsOf(program.getSourceFile(path))),
);

/** The top-level statement or the outside import that an identifier stands for, if any. */
function targetOf(identifier) {
  const { parent } = identifier;
  let symbol = ts.isShorthandPropertyAssignment(parent)
    ? checker.getShorthandAssignmentValueSymbol(parent)
    : checker.getSymbolAtLocation(identifier);
  if (ts.isBindingElement(parent) && parent.propertyName === identifier) return undefined;
  const [local] = symbol?.declarations ?? [];
  const link = local && ts.findAncestor(local, ts.isImportDeclaration);
  if (link && !moduleOf(link.moduleSpecifier)) {
    const from = link.moduleSpecifier.text.replace('playwright-core', '@playwright/test');
    const name = local.propertyName?.text ?? identifier.text;
    if (standIns.has(name)) return { node: standIns.get(name), name };
    if (!/^(node:|@playwright\/test)/.test(from))
      throw new Error(`${pathOf(identifier)} needs ${name} from ${from}. Give it a stand-in`);
    return { from, name, as: identifier.text, isType: ts.isTypeOnlyImportDeclaration(local) };
  }
  if (link) symbol = checker.getAliasedSymbol(symbol);
  let node = symbol?.declarations?.[0];
  while (node && /Binding|VariableDeclaration/.test(ts.SyntaxKind[node.kind])) node = node.parent;
  // A loop's variable is local, even if the loop is at the top level.
  if (node && ts.isIterationStatement(node, false)) return undefined;
  if (!node?.parent || !ts.isSourceFile(node.parent) || node.parent === fileAt('test-file.ts'))
    return undefined;
  return { node: (!isOwn(node) && standIns.get(symbol.name)) || node, name: symbol.name };
}

const toolList = fileAt('page/tools.ts').statements.find(isExported);
const tools = new Map(
  toolList.body.statements[0].expression.properties.map(({ name }) => [name.text, targetOf(name)]),
);

/** Code uses a tool as `tools.NAME` in the page, or as `world.call('NAME')` from outside it. */
function toolNamedBy(node) {
  if (ts.isPropertyAccessExpression(node) && node.expression.getText() === 'tools')
    return node.name.text;
  return (
    ts.isCallExpression(node) &&
    /\bworld\.call$/.test(node.expression.getText()) &&
    node.arguments[0].text
  );
}

/** The pieces, by scope and statement. A scope is the file, `pageTools`, or a program of the page. */
const scopes = new Map();

function pieceFor(node, wanted) {
  const scope = isType(node) ? 'file' : wanted;
  if (!scopes.has(scope)) scopes.set(scope, new Map());
  const pieces = scopes.get(scope);
  if (pieces.has(node)) return pieces.get(node);
  const piece = { node, scope, needs: new Set(), uses: [], imports: [], names: new Map() };
  pieces.set(node, piece);
  const file = node.parent;
  if (file === fileAt('page/programs.ts')) {
    const entry = moduleOf(node.body.statements[0].expression.expression.arguments[0]);
    for (const inner of entry.statements.filter((each) => !isLink(each)))
      piece.needs.add(pieceFor(inner, node.name.text));
  }
  if (file === fileAt('page/programs.ts') || node === toolList) return piece;
  (function visit(child) {
    const toolName = toolNamedBy(child);
    if (toolName) {
      const tool = pieceFor(tools.get(toolName).node, 'pageTools');
      tool.tool = toolName;
      piece.needs.add(tool);
    }
    const target = ts.isIdentifier(child) ? targetOf(child) : undefined;
    if (target?.from) piece.imports.push(target);
    else if (target) {
      const other = pieceFor(target.node, scope);
      piece.needs.add(other);
      piece.uses.push({ identifier: child, piece: other, name: target.name });
    }
    ts.forEachChild(child, visit);
  })(node);
  // A helper's module comes with its hooks, and with those of the modules that it imports for theirs.
  if (isOwn(node) && scope === 'file' && !isType(node)) {
    const bare = file.statements.filter((each) => isLink(each) && !each.importClause);
    for (const { statements } of [file, ...bare.map((each) => moduleOf(each.moduleSpecifier))])
      for (const hook of statements.filter(ts.isExpressionStatement))
        piece.needs.add(pieceFor(hook, scope));
  }
  return piece;
}

const entries = roots
  .filter((path) => /steps[\\/]|filters|roles/.test(path.slice(helpers.length)))
  .flatMap((path) => exportsOf(program.getSourceFile(path)));
for (const [, node] of entries) pieceFor(node, 'file');

/** In the page, a module's constants must come before those of the modules that import it. */
function loadOrder(pieces) {
  const files = [];
  const seen = new Set();
  function visit(file) {
    if (seen.has(file)) return;
    seen.add(file);
    for (const piece of pieces.filter(({ node }) => node.parent === file))
      for (const { node } of piece.needs) visit(node.parent);
    files.push(file);
  }
  for (const { node } of pieces) visit(node.parent);
  return files;
}

/** In the file, what a test calls comes first, and the shared rules last. */
function ordered(scope, pieces) {
  const files = loadOrder(pieces);
  const depth = ({ node }) => {
    if (/page[\\/](tools|programs)/.test(pathOf(node))) return 3;
    if (!isOwn(node) || pathOf(node).includes('stand-ins')) return 2;
    return pathOf(node).startsWith(join(helpers, 'steps')) ? 0 : 1;
  };
  const rank = (piece) =>
    scope === 'file' && !/launch/.test(pathOf(piece.node)) ? depth(piece) : 1;
  return pieces.toSorted(
    (a, b) =>
      rank(a) - rank(b) ||
      files.indexOf(a.node.parent) - files.indexOf(b.node.parent) ||
      a.node.pos - b.node.pos,
  );
}

/** Modules now share one scope, so a name that is taken gets its module's in front. */
function giveNames(scope, pieces) {
  const imported = pieces.flatMap(({ imports }) => imports.map(({ as }) => as));
  const taken = new Set(
    scope === 'file' ? [...imported, 'expect', 'rows', 'timeout', 'baseURL'] : [],
  );
  const hasClaim = ({ node, tool }) => Boolean(tool) || entries.some(([, entry]) => entry === node);
  for (const piece of [...pieces.filter(hasClaim), ...pieces.filter((each) => !hasClaim(each))])
    for (const name of namesIn(piece.node)) {
      const module = basename(pathOf(piece.node)).split(/[.-]/)[0];
      const joined = `${module}${name[0].toUpperCase()}${name.slice(1)}`;
      const longer = /^[A-Z]/.test(name) ? joined[0].toUpperCase() + joined.slice(1) : joined;
      const given = taken.has(name) ? longer : name;
      if (taken.has(given) || (given !== name && hasClaim(piece)))
        throw new Error(`Two helpers are named ${name}`);
      taken.add(given);
      piece.names.set(name, given);
    }
}

function codeOf({ node, uses }) {
  const { text } = node.parent;
  const comments = ts.getLeadingCommentRanges(text, node.pos) ?? [];
  let start = node.getStart();
  for (const { pos, end } of comments.toReversed())
    if (/^\n$/.test(text.slice(end, start)) && pos > 0) start = pos;
  let code = text.slice(start, node.end);
  for (const { identifier, piece, name } of uses.toReversed()) {
    const { parent, text: written } = identifier;
    const given = piece.names.get(name);
    if (!given) throw new Error(`${pathOf(node)} uses ${name}, which no piece declares`);
    const isShorthand =
      ts.isShorthandPropertyAssignment(parent) ||
      (ts.isBindingElement(parent) &&
        ts.isObjectBindingPattern(parent.parent) &&
        !parent.propertyName);
    const replacement = isShorthand && given !== written ? `${written}: ${given}` : given;
    code =
      code.slice(0, identifier.getStart() - start) +
      replacement +
      code.slice(identifier.end - start);
  }
  return code.replace(/^export /m, '').replaceAll(/^ *\/\/ oxlint-.*\n/gm, '');
}

const all = [...scopes].flatMap(([scope, pieces]) => ordered(scope, [...pieces.values()]));
for (const scope of scopes.keys())
  giveNames(
    scope,
    all.filter((piece) => piece.scope === scope),
  );

const pieces = all.map((piece) => {
  const { node, scope, tool, needs, imports } = piece;
  const isHolder = node === toolList || node.parent === fileAt('page/programs.ts');
  return {
    scope,
    name: tool ?? (scope === 'file' ? [...piece.names.values()][0] : undefined),
    isTool: tool === undefined ? undefined : true,
    holds: isHolder || undefined,
    code: isHolder
      ? /^\/\*\*.*/.exec(node === toolList ? '/** Runs in the page. */' : codeOf(piece))[0]
      : codeOf(piece),
    needs: [...needs].map((other) => all.indexOf(other)),
    imports: imports.map(({ from, name, as, isType: isTypeOnly }) => [
      from,
      `${isTypeOnly ? 'type ' : ''}${name === as ? name : `${name} as ${as}`}`,
    ]),
  };
});

const generated = join(import.meta.dirname, 'src/generated');
const names = entries.map(([name]) => JSON.stringify(name));
mkdirSync(generated, { recursive: true });
writeFileSync(
  join(generated, 'helpers.ts'),
  `export type HelperName = ${names.join(' | ')};
export const pieces: {
  scope: string; name?: string; isTool?: boolean; holds?: boolean; code: string; needs: number[]; imports: string[][];
}[] = ${JSON.stringify(pieces)};
`,
);

// Exported Python is this file, with a test in place of its marked block.
const python = readFileSync(join(import.meta.dirname, 'python/helpers.py'), 'utf8').trimEnd();
const [above, below] = python
  .split(/\s*# BEGIN TEST[^]*# END TEST\s*/)
  .map((part) => JSON.stringify(part));
writeFileSync(
  join(generated, 'python.ts'),
  `export const imports = ${above};\nexport const helpers = ${below};\n`,
);

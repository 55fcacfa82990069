import type { Node, Statement } from '@babel/types';
import { invalidInput, type Step } from '@matinee/steps';
import { Draft, type Imported, Unsupported } from '../draft.ts';
import { Passwords } from '../passwords.ts';
import { Body } from './body.ts';
import { bindingOf } from './declarations.ts';
import { type Declared, declaredTests } from './layout.ts';
import { isOwnHelper, namesDeclaredBy } from './own-helpers.ts';
import { Scope } from './scope.ts';
import { configure, isOverridable, unlessDefault, use } from './settings.ts';
import { chainOf, fieldsOf, functionIn, isName, parseCode, placeOf, shapeOf } from './syntax.ts';
import { learnPasswords } from './typed-passwords.ts';

const customised = 'What it adds to Playwright is not read, and may set up or check more';
const declaresOnly = /^(Import|TS|Function|Class|Empty)/;

/** Reads one test, with the hooks and settings around it. */
class TestReader {
  private readonly draft: Draft;
  private readonly after: Step[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly text: string,
  ) {
    this.draft = scope.draft;
  }

  read({ call, around, modifier, rows }: Declared): void {
    const { draft } = this;
    const args = chainOf(call).at(-1)?.args ?? [];
    const { where } = placeOf(call, this.text);
    if (modifier)
      draft.review('Playwright skips it, or expects it to fail', { where, what: modifier });
    // Hooks run after all of the code around them, so they see all of its constants.
    const isHook = (node: Statement): boolean =>
      node.type === 'ExpressionStatement' &&
      /^test\.(before|after)/.test(shapeOf(chainOf(node.expression)));
    for (const node of [...around.filter((each) => !isHook(each)), ...around.filter(isHook)])
      draft.read(placeOf(node, this.text), () => this.surrounding(node, rows));
    draft.read({ where, what: "The test's tags" }, () =>
      this.details(args.length > 2 ? args[1] : undefined),
    );
    draft.read(placeOf(call, this.text), () => this.steps(args.at(-1)));
    if (this.after.length > 0) draft.settings.after = this.after;
    if (!around.some((node) => namesDeclaredBy(node).includes('baseURL'))) draft.relate();
  }

  private details(node: Node | undefined): void {
    const tag = fieldsOf(node, ['tag', 'annotation']).get('tag');
    const given = tag?.type === 'ArrayExpression' ? tag.elements : [tag];
    const tags = given.flatMap((each) => (each ? this.scope.plain(each).replace(/^@/, '') : []));
    if (tags.length > 0) configure({ tags }, this.scope);
  }

  private steps(work: Node | undefined): void {
    const { parameters, body } = functionIn(work);
    const scope = this.scope.inner();
    const [fixtures] = parameters;
    for (const field of fixtures?.type === 'ObjectPattern' ? fixtures.properties : []) {
      if (field.type !== 'ObjectProperty' || field.value.type !== 'Identifier') continue;
      if (isName(field.key, 'page')) scope.bind(field.value.name, { kind: 'tab', tab: 'page' });
      else if (!/^(browser|browserName|context|request|baseURL)$/.test(field.value.name))
        this.draft.review("A fixture's code is not read", {
          ...this.draft.place,
          what: `The fixture ${field.value.name}`,
        });
    }
    const reader = new Body(scope, this.text);
    const last = body.at(-1);
    if (last?.type !== 'TryStatement' || last.handler || !last.finalizer) return reader.read(body);
    const { block, finalizer } = last;
    reader.read([...body.slice(0, -1), ...block.body]);
    this.after.unshift(...this.draft.collect(() => reader.read(finalizer.body)));
  }

  private surrounding(node: Statement, rows: Declared['rows']): void {
    const { scope, draft } = this;
    const isCustom =
      node.type === 'ImportDeclaration' &&
      !node.source.value.includes('playwright') &&
      node.specifiers.some(({ local }) => local.name === 'test');
    if (isCustom) throw new Unsupported(customised);
    if (declaresOnly.test(node.type)) return;
    if (node.type === 'VariableDeclaration') {
      for (const { id, init } of node.declarations)
        if (id.type === 'Identifier' && init && node.kind === 'const')
          this.constant(id.name, init, rows);
      return;
    }
    const links = node.type === 'ExpressionStatement' ? chainOf(node.expression) : [];
    const last = links.at(-1)?.args?.at(-1);
    switch (shapeOf(links)) {
      case 'test.use()':
        return use(last, scope);
      case 'test.beforeEach()':
        return this.steps(last);
      case 'test.afterEach()':
        return void this.after.unshift(...draft.collect(() => this.steps(last)));
      case 'test.describe.configure()': {
        const { timeout, mode } = scope.options(last, ['timeout', 'mode', 'retries']);
        if (mode === 'serial') draft.note('Each test runs on its own, in any order');
        if (timeout)
          configure({ testTimeoutMs: unlessDefault(Number(timeout), 'testTimeoutMs') }, scope);
        return;
      }
      default:
        throw new Unsupported('Code outside a test is not read');
    }
  }

  /** One that can't be read is named where a step needs it. */
  private constant(name: string, init: Node, rows: Declared['rows']): void {
    const { scope } = this;
    if (name === 'test' || name === 'expect') throw new Unsupported(customised);
    if (name === 'baseURL' && isOverridable(init)) {
      scope.run.hasOwnBaseUrl = true;
      if (init.type === 'LogicalExpression') configure({ baseUrl: scope.text(init.right) }, scope);
    } else if (name === rows && init.type === 'ArrayExpression') {
      const data = init.elements.map((row) =>
        Object.fromEntries(
          [...fieldsOf(row ?? undefined)].map(([key, value]) => [key, scope.plain(value)]),
        ),
      );
      configure({ rows: data }, scope);
      for (const key of data.flatMap(Object.keys)) scope.run.variables.add(key);
    } else {
      try {
        scope.bind(name, bindingOf(name, init, scope));
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
        scope.bind(name, { kind: 'unknown' });
      }
    }
  }
}

function readTests(text: string): Imported[] {
  const { body } = parseCode(text).program;
  const own = new Set(body.filter(isOwnHelper));
  const helpers = new Set([...own].flatMap(namesDeclaredBy));
  const passwords = new Passwords();
  const drafts = declaredTests(
    body.filter((node) => !own.has(node)),
    text,
  ).map((declared) => {
    const draft = new Draft(declared.title, passwords);
    new TestReader(new Scope(draft, helpers), text).read(declared);
    return draft;
  });
  if (drafts.length === 0)
    throw invalidInput(
      "there is no test here: Playwright code has test('…', async ({ page }) => { … })",
    );
  learnPasswords(body, text, passwords);
  return drafts.map((draft) => draft.finish());
}

/** A file for Playwright Test. It is parsed, and never run. */
export function importPlaywright(text: string): Imported[] {
  try {
    return readTests(text);
  } catch (error) {
    throw error instanceof RangeError ? invalidInput('this code is nested too deeply') : error;
  }
}

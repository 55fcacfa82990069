import {
  allSteps,
  changesTab,
  expand,
  namesUsedBy,
  type Script,
  type Step,
  type StepOf,
  stepsInScript,
  stepsOf,
  type Test,
} from '@matinee/steps';
import { container, locator } from './locators.ts';
import { block, call, comment, type Lines, member, options, properties, quote } from './source.ts';
import { statementsFor } from './statements.ts';
import type { Writer } from './writer.ts';

export const usesTabs = (script: Script): boolean => stepsInScript(script).some(changesTab);

/** The variables that a test sets with `as`, itself or through its sub-flows. */
function variablesSetBy(test: Test, script: Script, seen = new Set<Test>()): string[] {
  if (seen.has(test)) return [];
  seen.add(test);
  return [...allSteps(stepsOf(test))].flatMap((step) => {
    const subflow = step.type === 'use' ? script.subflows[step.test] : undefined;
    if (subflow) return variablesSetBy(subflow, script, seen);
    return 'as' in step ? (step.as ?? []) : [];
  });
}

/** Declares `vars`: a test's own, each after those that it reads, under the ones in `given`. */
export function declareVariables(own: Test['vars'] = {}, writer: Writer, given?: string): Lines {
  const reads = (name: string): string[] =>
    namesUsedBy((lookup) => expand(own[name] ?? '', lookup)).filter((read) =>
      writer.variable(read).startsWith('vars'),
    );
  const plain = Object.keys(own).filter((name) => reads(name).length === 0);
  const fields = properties(
    Object.fromEntries(plain.map((name) => [name, writer.value(own[name])])),
  );
  if (given !== undefined) fields.push(`...${given}`);
  const lines = [
    `const vars: Record<string, string> = ${fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}'};`,
  ];
  const declared = new Set(plain);
  const declare = (name: string): void => {
    if (declared.has(name) || !Object.hasOwn(own, name)) return;
    declared.add(name);
    for (const read of reads(name)) declare(read);
    lines.push(`${member('vars', name)} ??= ${writer.value(own[name])};`);
  };
  for (const name of Object.keys(own)) declare(name);
  return lines;
}

/** Writes the body of a test or a sub-flow: its phases, loops and step flags. */
export class Flow {
  private readonly conditions = new Set<string>();
  private readonly marks = new Set<string>();
  private readonly hasTabs: boolean;

  constructor(
    private readonly test: Test,
    private readonly writer: Writer,
    /** Until another tab may be current, steps use the `page` fixture. */
    private onFirstTab: boolean,
  ) {
    this.hasTabs = usesTabs(writer.script);
    for (const step of allSteps(stepsOf(test))) {
      if (step.onlyIf !== undefined) this.conditions.add(step.onlyIf);
      if (step.type === 'assertResponse' && step.since !== undefined) this.marks.add(step.since);
    }
  }

  body(): Lines {
    const { before = [], steps, after = [] } = this.test;
    const main = this.steps([...before, ...steps]);
    return [
      ...(this.conditions.size > 0 ? ['const passed = new Map<string, boolean>();'] : []),
      ...(this.marks.size > 0 ? ['const began = new Map<string, number>();'] : []),
      ...(after.length > 0
        ? [...block('try {', main).slice(0, -1), ...block('} finally {', this.steps(after))]
        : main),
    ];
  }

  private steps(steps: Step[]): Lines {
    return steps.flatMap((step) => [
      ...(step.name === undefined ? [] : [comment(step.name)]),
      ...(step.disabled ? this.disabled(step) : this.flagged(step)),
    ]);
  }

  private disabled(step: Step): Lines {
    const { helpers } = this.writer;
    const used = [...helpers];
    const lines = step.type === 'use' ? [`Use ${step.test}`] : this.flagged(step);
    helpers.clear();
    for (const helper of used) helpers.add(helper);
    return [comment('Disabled:'), ...lines.map(comment)];
  }

  private flagged(step: Step): Lines {
    const { name = '', dialog, onlyIf } = step;
    let lines = this.action(step);
    if (dialog) {
      const answer = this.writer.helper('answerNextDialog', this.writer.value(dialog));
      lines = [`${answer};`, ...lines, `await ${this.writer.helper('answered')};`];
    }
    if (this.marks.has(name)) lines = [`began.set(${quote(name)}, Date.now());`, ...lines];
    const outcome = this.conditions.has(name) ? `passed.set(${quote(name)}, ` : undefined;
    if (step.allowFail) {
      this.writer.helpers.add('allowFail');
      lines = block(
        `${outcome ?? ''}await allowFail(async () => {`,
        lines,
        outcome ? '}));' : '});',
      );
    } else if (outcome) lines.push(`${outcome}true);`);
    return onlyIf === undefined ? lines : block(`if (passed.get(${quote(onlyIf)})) {`, lines);
  }

  private action(step: Step): Lines {
    if (this.hasTabs && (changesTab(step) || step.type === 'use' || step.type === 'repeat'))
      this.onFirstTab = false;
    if (step.type === 'use') return this.use(step);
    if (step.type === 'repeat') return this.repeat(step);
    const lines = statementsFor(step, this.writer);
    return changesTab(step) ? lines : this.inCurrentTab(lines);
  }

  private inCurrentTab(lines: Lines): Lines {
    if (!this.hasTabs || this.onFirstTab) return lines;
    const expression = lines.length === 1 ? /^await (.*);$/.exec(lines.join(''))?.[1] : undefined;
    return expression === undefined
      ? block('await tabs.run(async (page) => {', lines, '});')
      : [`await tabs.run((page) => ${expression});`];
  }

  private use(step: StepOf<'use'>): Lines {
    const { writer } = this;
    const subflow = writer.script.subflows[step.test];
    const name = writer.flows.get(step.test);
    if (!subflow || name === undefined) return [`throw new Error(${quote(`Use ${step.test}`)});`];
    const own = Object.entries(step.with ?? {}).map(
      ([key, value]) => [key, writer.text(value)] as const,
    );
    const given = [`...${writer.variables()}`, ...properties(Object.fromEntries(own))];
    const run = call(
      name,
      this.hasTabs ? 'tabs' : 'page',
      given.length > 1 ? `{ ${given.join(', ')} }` : 'vars',
    );
    const setsVariables = variablesSetBy(subflow, writer.script).length > 0;
    return [setsVariables ? `Object.assign(vars, await ${run});` : `await ${run};`];
  }

  private repeat(step: StepOf<'repeat'>): Lines {
    const body = this.steps(step.steps);
    if (step.while === undefined)
      return block(`for (let round = 0; round < ${step.times}; round++) {`, body);
    const outer = container(step.while, this.writer);
    const shows = `${locator(step.while, this.writer)}.count()`;
    const condition = this.hasTabs ? `tabs.run((page) => ${shows})` : shows;
    const guard = outer
      ? this.inCurrentTab([`await expect(${outer}).toBeAttached({ timeout });`])
      : [];
    return [
      ...guard,
      ...block(`for (let round = 0; await ${condition}; round++) {`, [
        `expect(round, 'rounds while the element still shows').toBeLessThan(${step.max});`,
        ...body,
        `await ${this.writer.helper('secondThoughts')};`,
        ...guard,
      ]),
    ];
  }
}

export function subflowFunction(name: string, subflow: Test, writer: Writer): Lines {
  const first = usesTabs(writer.script) ? 'tabs: Tabs' : 'page: Page';
  const set = variablesSetBy(subflow, writer.script);
  const result = options(Object.fromEntries(set.map((key) => [key, member('vars', key)])));
  const hasOwn = Object.keys(subflow.vars ?? {}).length > 0;
  return [
    comment(subflow.name),
    ...block(
      `async function ${name}(${first}, ${hasOwn ? 'given' : 'vars'}: Record<string, string>) {`,
      [
        ...(hasOwn ? declareVariables(subflow.vars, writer, 'given') : []),
        ...new Flow(subflow, writer, false).body(),
        ...(result ? [`return ${result};`] : []),
      ],
    ),
  ];
}

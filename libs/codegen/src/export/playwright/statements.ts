import {
  androidSteps,
  type AndroidStepType,
  invalidInput,
  type Step,
  type StepOf,
  type StepType,
  type Target,
} from '@matinee/steps';
import { checksAbsence } from './caveats.ts';
import { container, locator } from './locators.ts';
import {
  block,
  call,
  comment,
  type Fields,
  type Lines,
  list,
  number,
  options,
  quote,
} from './source.ts';
import { signInCaveat, type Writer } from './writer.ts';

/** Steps that hold other steps are written with the flow around them. */
type LeafType = Exclude<StepType, 'use' | 'repeat'>;
type Expectation = { value?: string; matches?: string; not?: boolean; exact?: boolean };

/** Writes the parts that the code of most steps shares. */
class Parts {
  /** `test.use` gives actions their default timeout. Assertions and helpers have to be told. */
  private readonly ownTimeout: string | undefined;
  readonly timeout: string;

  constructor(
    readonly writer: Writer,
    step: Step,
  ) {
    this.ownTimeout = step.timeoutMs === undefined ? undefined : number(step.timeoutMs);
    this.timeout = this.ownTimeout ?? 'timeout';
  }

  values(fields: Record<string, unknown>): Fields {
    const entries = Object.entries(fields);
    return Object.fromEntries(entries.map(([name, value]) => [name, this.writer.value(value)]));
  }

  options(fields: Record<string, unknown> = {}): string | undefined {
    return options({ ...this.values(fields), timeout: this.ownTimeout });
  }

  find(target: Target): string {
    return locator(target, this.writer);
  }

  act(target: Target, method: string, ...parameters: (string | undefined)[]): Lines {
    return [`await ${call(`${this.find(target)}.${method}`, ...parameters)};`];
  }

  help(...helper: Parameters<Writer['helper']>): Lines {
    return [`await ${this.writer.helper(...helper)};`];
  }

  navigate(method: string, status: number | undefined, url?: string): Lines {
    const address = url === undefined ? [] : [this.writer.text(url)];
    const going =
      method === 'goBack' || method === 'goForward'
        ? this.writer.helper('travel', 'page', quote(method), this.options())
        : call(`page.${method}`, ...address, this.options());
    const check = this.writer.helper('loaded', 'response', this.writer.value(status));
    return [`await ${going}.then(${status === undefined ? 'loaded' : `(response) => ${check}`});`];
  }

  expect(subject: string, matcher: string, values: string[] = [], fields: Fields = {}): Lines {
    const settings = options({ ...fields, timeout: this.timeout });
    return [`await ${call(`expect(${subject}).${matcher}`, ...values, settings)};`];
  }

  poll(read: string, matcher: string): Lines {
    return [`await expect.poll(() => ${read}, ${options({ timeout: this.timeout })}).${matcher};`];
  }

  expected({ value = '', matches }: Expectation): string {
    return matches === undefined ? this.writer.text(value) : this.writer.regularExpression(matches);
  }

  /** The matcher for text that is polled. */
  comparison(step: Expectation): string {
    const matcher = step.matches === undefined ? (step.exact ? 'toBe' : 'toContain') : 'toMatch';
    return call(negated(step, matcher), this.expected(step));
  }

  expectContainer(target: Target): Lines {
    const outer = container(target, this.writer);
    return outer === undefined ? [] : this.expect(outer, 'toBeAttached');
  }

  /** Keeps a result in a variable, if the step names one. */
  store(name: string | undefined, code: string): Lines {
    if (name === undefined) return [`await ${code};`];
    return [`${this.writer.variable(name)} = await ${code};`];
  }

  script(source: string): string {
    const vars = source.includes('vars') ? this.writer.variables() : undefined;
    return this.writer.helper('evaluate', 'page', quote(source), vars);
  }
}

const negated = ({ not }: Expectation, matcher: string): string =>
  not ? `not.${matcher}` : matcher;

function scroll({ target, by, to, until }: StepOf<'scroll'>, parts: Parts): Lines {
  const area = target === undefined ? "page.locator('html')" : parts.find(target);
  if (until !== undefined) return parts.help('scrollUntil', area, parts.find(until), parts.timeout);
  if (!by && !to) return [`await ${call(`${area}.scrollIntoViewIfNeeded`, parts.options())};`];
  const move = by
    ? `scrollBy(${by.x ?? 0}, ${by.y ?? 0})`
    : `scrollTo({ top: ${to === 'top' ? 0 : 'area.scrollHeight'} })`;
  return [`await ${area}.evaluate((area) => area.${move});`];
}

function extract(step: StepOf<'extract'>, parts: Parts): Lines {
  const { writer } = parts;
  const { target, attribute } = step;
  const read = (element: string): string =>
    attribute === undefined
      ? writer.helper('textOrValue', element)
      : call(`${element}.getAttribute`, writer.text(attribute));
  const elsewhere = (): string =>
    step.from === 'url' ? 'page.url()' : writer.helper('clipboard', 'page');
  const source = target === undefined ? elsewhere() : read(parts.find(target));
  const pattern = step.pattern === undefined ? undefined : writer.regularExpression(step.pattern);
  return parts.store(step.as, writer.helper('extract', `() => ${source}`, parts.timeout, pattern));
}

function assertCount({ target, count, min, max }: StepOf<'assertCount'>, parts: Parts): Lines {
  const matches = locator(target, parts.writer, { hidden: true });
  const inRange = [
    `const count = await ${matches}.count();`,
    ...(min === undefined ? [] : [`expect(count).toBeGreaterThanOrEqual(${min});`]),
    ...(max === undefined ? [] : [`expect(count).toBeLessThanOrEqual(${max});`]),
  ];
  const retried = `}).toPass(${options({ timeout: parts.timeout })});`;
  return [
    ...parts.expectContainer(target),
    ...(count === undefined
      ? block('await expect(async () => {', inRange, retried)
      : parts.expect(matches, 'toHaveCount', [String(count)])),
  ];
}

function assertResponse(step: StepOf<'assertResponse'>, parts: Parts): Lines {
  const { url, method, status, requestContains, bodyContains, jsonPath, value, not } = step;
  const expected = options({
    ...parts.values({ url, method, status, requestContains, bodyContains, jsonPath }),
    value: (value ?? step.matches) === undefined ? undefined : parts.expected(step),
    not: parts.writer.value(not),
    since: step.since === undefined ? undefined : `began.get(${quote(step.since)})`,
  });
  return parts.help('expectResponse', expected, parts.timeout);
}

function pageCheck(
  step: StepOf<'audit' | 'exercise' | 'measurePerf' | 'visualAssess'>,
  parts: Parts,
): Lines {
  const { type, timeoutMs } = step;
  const failOn = 'failOn' in step ? step.failOn : undefined;
  const extras = 'extras' in step ? step.extras : undefined;
  const prompt = 'prompt' in step ? step.prompt : undefined;
  const check = options(parts.values({ type, failOn, extras, prompt, timeoutMs }));
  return [`await ${parts.writer.helper('pageCheck', check)};`];
}

const statements: {
  [Type in Exclude<LeafType, AndroidStepType>]: (step: StepOf<Type>, parts: Parts) => Lines;
} = {
  goto: (step, parts) => parts.navigate('goto', step.status, step.url),
  back: (step, parts) => parts.navigate('goBack', step.status),
  forward: (step, parts) => parts.navigate('goForward', step.status),
  reload: (step, parts) => parts.navigate('reload', step.status),
  switchTab: ({ url }, { writer, timeout }) => [
    `await tabs.switchTo(${writer.text(url)}, ${timeout});`,
  ],
  closeTab: ({ url }, { writer, timeout }) => [
    `await ${call('tabs.close', timeout, writer.value(url))};`,
  ],
  switchUser({ user, storageStateId: id }, { writer }) {
    const file = id === undefined ? undefined : writer.signInFile(id);
    return [
      ...(file ? [comment(signInCaveat(file))] : []),
      `await ${call('tabs.switchUser', writer.text(user), file && quote(file))};`,
    ];
  },
  click({ target, position, button, count = 1, modifiers }, parts) {
    const clickCount = count > 2 ? count : undefined;
    const settings = parts.options({ position, button, clickCount, modifiers });
    return parts.act(target, count === 2 ? 'dblclick' : 'click', settings);
  },
  hover: ({ target, position }, parts) => parts.act(target, 'hover', parts.options({ position })),
  fill({ target, value }, parts) {
    // The helper passes over hidden matches itself.
    const field = locator(target, parts.writer, { hidden: true });
    return parts.help('fill', field, parts.writer.text(value), parts.options());
  },
  type({ target, value }, parts) {
    const text = parts.writer.text(value);
    if (target === undefined) return [`await page.keyboard.type(${text});`];
    return parts.help('append', parts.find(target), text, parts.options());
  },
  press({ target, key }, parts) {
    if (target === undefined) return [`await page.keyboard.press(${parts.writer.text(key)});`];
    return parts.act(target, 'press', parts.writer.text(key), parts.options());
  },
  select: ({ target, value }, parts) =>
    parts.help('select', parts.find(target), parts.writer.value(value), parts.options()),
  check: ({ target }, parts) =>
    parts.help('setChecked', parts.find(target), 'true', parts.options()),
  uncheck: ({ target }, parts) =>
    parts.help('setChecked', parts.find(target), 'false', parts.options()),
  drag({ target, to, position: sourcePosition, toPosition: targetPosition }, parts) {
    const settings = parts.options({ sourcePosition, targetPosition, steps: 10 });
    return parts.act(target, 'dragTo', parts.find(to), settings);
  },
  upload({ target, files }, parts) {
    const { writer } = parts;
    const given = files.map((file) => (typeof file === 'string' ? writer.filePath(file) : file));
    const input = locator(target, writer, { hidden: true });
    return parts.help('upload', input, writer.value(given), parts.options());
  },
  scroll,
  audit: pageCheck,
  exercise: pageCheck,
  measurePerf: pageCheck,
  visualAssess: pageCheck,
  wait: ({ ms = 0 }) => [`await page.waitForTimeout(${number(ms)});`],
  needsReview: ({ what, why }) => [
    `throw new Error(${quote(`Needs review: ${what}${why === undefined ? '' : `\n${why}`}`)});`,
  ],
  evaluate: ({ script, as }, parts) =>
    as === undefined
      ? parts.store(as, parts.script(script))
      : [
          `${parts.writer.variable(as)} = ${parts.writer.helper('asText', `await ${parts.script(script)}`)};`,
        ],
  extract,
  request({ url, method, headers, json, status, jsonPath, as }, parts) {
    const settings = parts.options({ method, headers, json, status, jsonPath });
    return parts.store(as, parts.writer.helper('send', 'page', parts.writer.text(url), settings));
  },
  assertVisible: ({ target }, parts) => parts.expect(parts.find(target), 'toBeVisible'),
  assertHidden: ({ target }, parts) => [
    ...parts.expectContainer(target),
    ...parts.expect(parts.find(target), 'toBeHidden'),
    ...parts.expectContainer(target),
  ],
  assertEnabled: ({ target }, parts) => parts.expect(parts.find(target), 'toBeEnabled'),
  assertDisabled: ({ target }, parts) => parts.expect(parts.find(target), 'toBeDisabled'),
  assertChecked: ({ target }, parts) => parts.expect(parts.find(target), 'toBeChecked'),
  assertUnchecked: ({ target }, parts) => parts.expect(parts.find(target), 'not.toBeChecked'),
  assertText: (step, parts) =>
    parts.expect(
      parts.find(step.target),
      negated(step, step.exact || step.value === '' ? 'toHaveText' : 'toContainText'),
      [parts.expected(step)],
      { useInnerText: 'true' },
    ),
  assertValue: (step, parts) =>
    parts.expect(parts.find(step.target), negated(step, 'toHaveValue'), [parts.expected(step)]),
  assertAttribute: (step, parts) =>
    parts.expect(parts.find(step.target), negated(step, 'toHaveAttribute'), [
      parts.writer.text(step.attribute),
      parts.expected(step),
    ]),
  assertCount,
  assertTexts: ({ target, values }, parts) => [
    ...parts.expectContainer(target),
    ...parts.expect(parts.find(target), 'toHaveText', [list(values.map(parts.writer.text))], {
      useInnerText: 'true',
    }),
  ],
  assertURL: (step, parts) =>
    step.exact || step.matches !== undefined
      ? parts.expect('page', negated(step, 'toHaveURL'), [parts.expected(step)])
      : parts.poll('page.url()', parts.comparison(step)),
  assertTitle: (step, parts) =>
    step.exact || step.matches !== undefined
      ? parts.expect('page', negated(step, 'toHaveTitle'), [parts.expected(step)])
      : parts.poll('page.title()', parts.comparison(step)),
  assertResponse,
  assertWebSocket(step, parts) {
    const { url, direction } = step;
    const messages = parts.writer.helper('messages', options(parts.values({ url, direction })));
    const matcher = step.matches === undefined ? 'stringContaining' : 'stringMatching';
    const message = call(`expect.${matcher}`, parts.expected(step));
    return parts.poll(messages, call(negated(step, 'toContainEqual'), message));
  },
  assertDownload: ({ filename, contains }, parts) =>
    parts.help('expectDownload', parts.writer.value({ filename, contains }), parts.timeout),
  visualCheckpoint({ name, target, fullPage, mask, timeoutMs }, parts) {
    const settings = options({
      ...parts.values({ fullPage, timeout: timeoutMs }),
      mask: mask && list(mask.map((masked) => parts.find(masked))),
    });
    const subject = target === undefined ? 'page' : parts.find(target);
    const file = name === undefined ? [] : [quote(`${name}.png`)];
    return [`await ${call(`expect(${subject}).toHaveScreenshot`, ...file, settings)};`];
  },
  assertScript: ({ script }, parts) => parts.poll(parts.script(script), 'toBe(true)'),
};

const isForAndroid = (step: Step): step is StepOf<AndroidStepType> => step.type in androidSteps;

export function statementsFor(step: StepOf<LeafType>, writer: Writer): Lines {
  if (isForAndroid(step)) throw invalidInput(`"${step.type}" is a step for Android`);
  const write = statements[step.type] as (step: Step, parts: Parts) => Lines;
  const parts = new Parts(writer, step);
  return [...(checksAbsence(step) ? parts.help('settled', 'page') : []), ...write(step, parts)];
}

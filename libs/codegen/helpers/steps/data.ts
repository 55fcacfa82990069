import { type Locator, type Page, test } from '@playwright/test';
import { NotYet } from '../../../replay/src/patience.ts';
import { matchPattern } from '../../../replay/src/patterns.ts';
import { asText, quote } from '../../../replay/src/wording.ts';
import { beforeInput, look, oneIn } from '../finding.ts';
import { answerTo } from '../in-page.ts';
import { step, type Timed, timeLeft } from '../step.ts';
import { baseURL } from '../test-file.ts';
import { holdsSecret } from './values.ts';

function runScript(page: Page, script: string, given: Record<string, string>): Promise<unknown> {
  // The page gets a secret only if the script names its variable.
  const own = Object.entries(given).filter(
    ([name, value]) => script.includes(name) || !holdsSecret(value),
  );
  const base = baseURL ?? test.info().project.use.baseURL;
  const vars = { baseUrl: base?.replace(/\/$/, ''), ...Object.fromEntries(own) };
  const expression = script.trim().replace(/;$/, '');
  return page.evaluate(`(async (vars) => (${expression}\n))(${JSON.stringify(vars)})`);
}

export function evaluate(
  page: Page,
  script: string,
  vars = {},
  options: Timed = {},
): Promise<unknown> {
  return step(page, { type: 'evaluate', title: 'Run a script', ...options }, async (context) => {
    await context.settling.finishScripts(context);
    await context.patience.until('to run the script', () => look(page));
    await beforeInput(context, page);
    const result = await answerTo(runScript(page, script, vars), timeLeft(context).timeout);
    if (result instanceof NotYet) throw new Error(`The script failed: ${result.finding}`);
    return result;
  });
}

/** What a script gave, as a variable holds it. */
export function toText(value: unknown): string {
  if (value === undefined) throw new Error('Expected the script to give a value');
  return asText(value);
}

/** Waits until a script is true on the settled page. */
export function expectScript(
  page: Page,
  script: string,
  vars = {},
  options: Timed = {},
): Promise<void> {
  const fields = { type: 'assert', title: 'Expect a script to be true', ...options };
  return step(page, fields, async (context) => {
    await context.settling.settle(context);
    await context.patience.until(`the script ${quote(script)} to be true`, async () => {
      const result = await answerTo(runScript(page, script, vars), timeLeft(context).timeout);
      if (result instanceof NotYet) return result;
      return result === true ? undefined : new NotYet(`it is ${quote(asText(result))}`);
    });
    if (context.lateChecks.hasRefusal) context.lateChecks.noteRefusalSeen();
  });
}

/** The text of an element, the value of a field, or one of its attributes. */
export async function textOf(target: Locator, attribute?: string): Promise<string | NotYet> {
  const found = await look(target);
  if (found instanceof NotYet) return found;
  const attributeOf = (ref: string): string | undefined =>
    attribute === undefined ? undefined : found.attributes[ref]?.[attribute.toLowerCase()];
  const element = oneIn(found, {
    purpose: attribute === undefined ? 'check' : 'action',
    orUnseen: ({ value, ref }) => (value ?? attributeOf(ref)) !== undefined,
  });
  if (element instanceof NotYet) return element;
  if (attribute !== undefined)
    return attributeOf(element.ref) ?? new NotYet(`it has no attribute ${attribute}`);
  const { control, text, value } = element;
  const isField = control !== 'toggle' && (control !== undefined || text === '');
  return (isField ? value : undefined) ?? text;
}

/** Reads some text from the settled page, and keeps the pattern's first group, else its whole match. */
export function read(
  page: Page,
  source: () => string | NotYet | Promise<string | NotYet>,
  { pattern, timeout }: Timed & { pattern?: RegExp } = {},
): Promise<string> {
  return step(page, { type: 'extract', title: 'Read a text', timeout }, async (context) => {
    const { patience } = context;
    await context.settling.settle(context);
    const emptyUntil = performance.now() + Math.min(2000, patience.leftMs);
    return patience.until(`to read ${pattern ?? 'a text'}`, async () => {
      const text = await source();
      if (text instanceof NotYet) return text;
      // A value that is about to be filled in is far more common than one that is meant to be empty.
      if (text === '' && performance.now() < emptyUntil) return new NotYet('it is empty');
      const match = pattern ? await matchPattern(pattern, text) : [text];
      return match ? (match[1] ?? match[0] ?? '') : new NotYet(`it is ${quote(text)}`);
    });
  });
}

import { type Locator, type Page, test } from '@playwright/test';
import { NotYet } from '../../../replay/src/patience.ts';
import { readPart, textIn, toRead } from '../../../replay/src/steps/data.ts';
import { theOne } from '../../../replay/src/steps/locate.ts';
import { asText, quote } from '../../../replay/src/wording.ts';
import { clearOverlays, findNow, surveyOf } from '../finding.ts';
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
    await clearOverlays(page);
    await context.patience.until('to run the script', () => surveyOf(page));
    await context.beforeInput();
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
  await clearOverlays(target.page());
  const options = toRead(attribute);
  const found = await findNow({ locator: target }, options);
  if (found.state !== 'found') return new NotYet(found.reason);
  const element = theOne({}, found, options);
  return element instanceof NotYet ? element : textIn(element, attribute);
}

/** Reads some text from the settled page, and keeps the pattern's first group, else its whole match. */
export function read(
  page: Page,
  source: () => string | NotYet | Promise<string | NotYet>,
  { pattern, timeout }: Timed & { pattern?: RegExp } = {},
): Promise<string> {
  return step(page, { type: 'extract', title: 'Read a text', timeout }, async (context) => {
    const { part } = await readPart(context, `to read ${pattern ?? 'a text'}`, source, pattern);
    return part;
  });
}

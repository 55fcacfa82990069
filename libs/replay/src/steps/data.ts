import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '@matinee/basics';
import { isJwt, namesCredential } from '@matinee/guard';
import { describeTarget, type StepOf } from '@matinee/steps';
import { AppFault } from '../driver/driver.ts';
import type { UiElement } from '../driver/element.ts';
import type { HttpRequest, PageLocation, Reply } from '../driver/facets.ts';
import { StepFailure } from '../failure.ts';
import { matchPattern } from '../patterns.ts';
import { boundRefusal } from '../secrets/foreign-code.ts';
import { resolveAddress } from '../settings.ts';
import { failure, NotYet } from '../step-deadline.ts';
import { asText, maxShown, quote } from '../wording.ts';
import { facet, type Handlers, type StepContext } from './context.ts';
import { atJsonPath } from './expectation.ts';
import { lookForOne, type LookOptions } from './locate.ts';
import { checkStatus } from './navigation.ts';

const maxRedirects = 20;
const emptyForMs = 2000;

async function loadedPage({ driver }: StepContext): Promise<PageLocation | NotYet> {
  const page = await facet(driver, 'navigation').location();
  return !page || page.loading ? new NotYet('the page is still loading') : page;
}

/** The script's variables, once the page that would get them is known and may have them. */
async function scriptInput(
  context: StepContext,
  script: string,
): Promise<{ vars: Record<string, string>; secrets: string[] } | NotYet> {
  const page = await loadedPage(context);
  if (page instanceof NotYet) return page;
  const input = context.variables.forScript(script, page.url);
  if (await context.bound?.beforeScript(page, script))
    context.note('Put zeros in a field that still held a bound secret, so that no script reads it');
  return input;
}

/** Sets a variable to what the app gave. One that is a token stays out of the evidence. */
function keep(context: StepContext, names: string[], text: string, secrets?: string[]): void {
  const [name = ''] = names;
  if (isJwt(text) || (names.some(namesCredential) && !/[\s"]/.test(text))) context.onToken?.(text);
  context.variables.set(name, text, secrets);
}

/** How to find an element whose text, value or attribute is wanted. */
export const toRead = (attribute?: string): LookOptions => ({
  attribute,
  purpose: attribute === undefined ? 'check' : 'action',
  orUnseen: (element) => (element.value ?? element.attribute) !== undefined,
});

export function textIn(element: UiElement, attribute?: string): string | NotYet {
  if (attribute !== undefined)
    return element.attribute ?? new NotYet(`it has no attribute ${attribute}`);
  const isField =
    element.control !== 'toggle' && (element.control !== undefined || element.text === '');
  return (isField ? element.value : undefined) ?? element.text;
}

async function readSource(
  { target, attribute, from, pattern }: StepOf<'extract'>,
  context: StepContext,
): Promise<string | NotYet> {
  if (from === 'url') {
    const page = await loadedPage(context);
    if (page instanceof NotYet) return page;
    if (pattern !== undefined) context.bound?.beforeAddressRead(page.url);
    return page.url;
  }
  if (target === undefined) {
    facet(context.driver, 'script');
    return context.trafficLog.clipboard() ?? new NotYet('nothing has been copied');
  }
  const found = await lookForOne(context, target, toRead(attribute));
  if (found instanceof NotYet) return found;
  const { element } = found;
  if (pattern !== undefined) context.bound?.beforePartialRead(element);
  const overwritten = context.bound?.ifOverwritten(element);
  if (overwritten && (attribute ?? 'value') === 'value') return overwritten;
  return textIn(element, attribute);
}

/** Reads from the settled page. `part` is the pattern's first group, else its whole match. */
export async function readPart(
  context: StepContext,
  goal: string,
  read: () => Promise<string | NotYet> | string | NotYet,
  pattern?: RegExp,
): Promise<{ text: string; part: string }> {
  const { deadline } = context;
  await context.settling.settle(context);
  return deadline.until(goal, async () => {
    const text = await read();
    if (text instanceof NotYet) return text;
    // A value that is about to be filled in is far more common than one that is meant to be empty.
    if (text === '' && deadline.elapsedMs < Math.min(emptyForMs, deadline.timeoutMs))
      return new NotYet('it is empty');
    const match = pattern ? await matchPattern(pattern, text) : [text];
    return match ? { text, part: match[1] ?? match[0] ?? '' } : new NotYet(`it is ${quote(text)}`);
  });
}

/** Waits until a script is true on the settled page. `run` gives its result, or a `NotYet`. */
export async function untilTrue(
  context: StepContext,
  script: string,
  run: () => Promise<unknown>,
): Promise<void> {
  // A script may have effects, so it isn't tried before the action to see whether it held already.
  await context.settling.settle(context);
  await context.deadline.until(`the script ${quote(script)} to be true`, async () => {
    const result = await run();
    if (result instanceof NotYet) return result;
    const actual = clip(JSON.stringify(result) ?? 'undefined', maxShown);
    return result === true
      ? undefined
      : new NotYet(`it is ${actual}`, { expected: 'true', actual });
  });
  if (context.lateChecks.hasRefusal) context.lateChecks.noteRefusalSeen();
}

/** Redirects are followed here, so that headers and bound secrets stay with their origin. */
async function follow(
  context: StepContext,
  first: Omit<HttpRequest, 'timeoutMs'>,
  bodySecrets: string[],
  wanted?: number,
): Promise<Reply> {
  let request = first;
  for (let hop = 0; hop <= maxRedirects; hop++) {
    const reply = await facet(context.driver, 'network').send({
      ...request,
      timeoutMs: Math.max(context.deadline.leftMs, 100),
    });
    const { location } = reply.headers;
    if (
      location === undefined ||
      ![301, 302, 303, 307, 308].includes(reply.status) ||
      reply.status === wanted
    )
      return reply;
    const url = resolveAddress(location, request.url);
    const keepsBody = reply.status >= 307 || (reply.status !== 303 && request.method !== 'POST');
    if (keepsBody) context.variables.allow(bodySecrets, url);
    const isSameOrigin = new URL(url).origin === new URL(request.url).origin;
    const headers = Object.entries(request.headers).filter(([name]) =>
      name === 'content-type' ? keepsBody : isSameOrigin,
    );
    request = {
      url,
      headers: Object.fromEntries(headers),
      method: keepsBody ? request.method : 'GET',
      body: keepsBody ? request.body : undefined,
    };
  }
  throw new StepFailure(`${first.url} redirects more than ${maxRedirects} times`);
}

/** Gives the reply, or the value in it that the step names. */
export async function sendRequest(
  step: StepOf<'request'>,
  context: StepContext,
  written: StepOf<'request'>,
): Promise<string> {
  const { variables } = context;
  const url = resolveAddress(step.url, variables.baseUrl);
  variables.allow(
    variables.secretsIn([written.url, written.method, written.headers, written.json]),
    url,
  );
  const body = step.json === undefined ? undefined : JSON.stringify(step.json);
  const method = step.method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST');
  const headers: Record<string, string> =
    body === undefined ? {} : { 'content-type': 'application/json' };
  for (const [name, value] of Object.entries(step.headers ?? {}))
    headers[name.toLowerCase()] = value;

  const reply = await follow(
    context,
    { method, url, headers, body },
    variables.secretsIn(written.json),
    step.status,
  );
  checkStatus(`${method} ${url}`, reply.status, step.status);
  const text = String(await reply.body());
  const found = step.jsonPath === undefined ? { value: text } : atJsonPath(text, step.jsonPath);
  if (found instanceof NotYet)
    throw failure(`the reply to ${method} ${url} to have ${step.jsonPath}`, found);
  return asText(found.value);
}

export const dataSteps: Handlers<'wait' | 'evaluate' | 'assertScript' | 'extract' | 'request'> = {
  wait: ({ ms }, context) =>
    ms === undefined
      ? context.settling.settle(context)
      : sleep(ms, undefined, { signal: context.deadline.signal }),

  async evaluate({ script, as }, context) {
    await context.settling.finishScripts(context);
    const { vars, secrets } = await context.deadline.until('to run the script', () =>
      scriptInput(context, script),
    );
    const result = await facet(context.driver, 'script').evaluate(script, vars);
    if (as === undefined) return;
    if (result === undefined)
      throw new StepFailure(
        `Expected the script to give a value for {{${as}}}, but it gave undefined`,
      );
    keep(context, [as], asText(result), secrets);
  },

  async assertScript({ script }, context) {
    await untilTrue(context, script, async () => {
      const input = await scriptInput(context, script);
      if (input instanceof NotYet) return input;
      try {
        return await facet(context.driver, 'script').evaluate(script, input.vars);
      } catch (error) {
        if (!(error instanceof AppFault)) throw error;
        return new NotYet(error.message.replace(/^The/, 'the'));
      }
    });
  },

  async extract(step, context) {
    const { variables } = context;
    const pattern = step.pattern === undefined ? undefined : new RegExp(step.pattern);
    const source =
      step.target === undefined
        ? `the ${step.from === 'url' ? 'address' : 'clipboard'}`
        : describeTarget(step.target);
    const goal = `to read ${pattern ? `${pattern} from ` : ''}${source}`;
    const { text, part } = await readPart(context, goal, () => readSource(step, context), pattern);
    const secrets = variables.secretsShownIn(text);
    const cut = variables
      .bound(secrets)
      .find(
        ({ value }) =>
          part !== '' &&
          !part.includes(value) &&
          (value.includes(part) || !text.replaceAll(value, '\0').includes(part)),
      );
    if (cut) throw boundRefusal(cut, "a pattern can't take a part of it");
    keep(context, [step.as], part, secrets);
  },

  async request(step, context, written) {
    const text = await sendRequest(step, context, written);
    if (step.as !== undefined) keep(context, [step.as, step.jsonPath ?? ''], text);
  },
};

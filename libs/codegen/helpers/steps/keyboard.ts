import type { Locator, Page } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import { isPasteChord } from '../../../replay/src/driver/input.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import { readBackCode, typeCode } from '../../../replay/src/steps/code-editors.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { keepsText, keepsWholeValue, losesAppended } from '../../../replay/src/steps/kept-text.ts';
import { mayBePart, orEditorInput, showsItsText } from '../../../replay/src/steps/keyboard.ts';
import { quote } from '../../../replay/src/wording.ts';
import {
  act,
  beforeInput,
  controlNow,
  FalseStart,
  type Found,
  type Held,
  hold,
  isPage,
  look,
  nameOf,
  pageOf,
  stateOf,
} from '../finding.ts';
import { inFrame, unlessGone } from '../in-page.ts';
import { run } from '../run.ts';
import { step, type Timed } from '../step.ts';
import { editorsFor } from './editors.ts';
import { afterInput } from './pointer.ts';
import { choose } from './select.ts';
import { holdsSecret } from './values.ts';

const maxTyped = 200;

async function typeKeys(page: Page, text: string, delay?: number): Promise<void> {
  await page.keyboard.type(text, { delay });
  // A character that no key has is entered with no key events, which some fields listen for.
  if (/[^\n -~]$/.test(text)) await page.keyboard.press('Shift');
}

async function replaceText(
  page: Page,
  field: Held,
  value: string,
  delay?: number,
): Promise<NotYet | FalseStart | undefined> {
  const focused = await field.evaluate(({ tools, ref }) => tools.focus(ref, 'replace'));
  if ('obstacle' in focused) return new NotYet(focused.obstacle);
  // Keys that go to another frame are beyond the guard, so a secret goes in one key at a time.
  if (holdsSecret(value) && value.length <= maxTyped) {
    for (const key of value) {
      if (!(await field.evaluate(({ tools, ref }) => tools.hasFocus(ref)))) {
        await field.evaluate(({ tools }) => tools.release());
        return new FalseStart('the page moves the focus away');
      }
      await page.keyboard.type(key);
    }
  } else if (value.length > maxTyped || /[\n\t]/.test(value)) await page.keyboard.insertText(value);
  else if (value !== '') await typeKeys(page, value, delay);
  else if (!focused.isEmpty) await page.keyboard.press('Delete');
  const report = await unlessGone(field.evaluate(({ tools }) => tools.release()));
  if (report?.strayedTo) return new FalseStart(`the page moves the focus to ${report.strayedTo}`);
  return undefined;
}

async function enterValue(
  { locator, element }: Found,
  value: string,
  delay?: number,
): Promise<{ held: Held; element: UiElement } | NotYet | FalseStart> {
  const { control } = element;
  const held = await hold(locator);
  if (held instanceof NotYet) return held;
  const editors = editorsFor(locator.page(), held, element);
  if (!editors && control === 'select') return { held, element };
  if (!editors && control === 'text')
    return (await replaceText(locator.page(), held, value, delay)) ?? { held, element };
  if (!editors && control !== 'whole')
    return new NotYet(`${element.preview} is not a field that takes text`);
  const focused = editors
    ? {}
    : await held.evaluate(({ tools, ref }) => tools.focus(ref, 'append'));
  if ('obstacle' in focused) return new NotYet(String(focused.obstacle));
  const problem = await (editors?.replace(element, value) ??
    held.evaluate(({ tools, ref }, whole) => tools.setValue(ref, whole), value));
  return problem ? new NotYet(problem.obstacle) : { held, element };
}

/** Types with real keys, as masked fields need, and fails if the field doesn't keep the text. */
export function fill(target: Locator, value: string, options: Timed = {}): Promise<void> {
  const page = target.page();
  const fields = { type: 'fill', title: `Fill ${nameOf(target)}`, ...options };
  return step(page, fields, async (context) => {
    const typeIn = (delay?: number): Promise<{ held: Held; element: UiElement }> =>
      act(context, target, (found) => enterValue(found, value, delay), orEditorInput);
    let filled = await typeIn();
    const { control, value: before } = filled.element;
    const goal = `${nameOf(target)} to keep its text`;
    const editors = editorsFor(page, filled.held, filled.element);
    if (editors)
      return readBackCode(context, {
        editors,
        editor: filled.element,
        text: value,
        isSecret: false,
        goal,
      });
    if (control === 'select') return choose(context, target, [value]);
    const keeps = control === 'whole' ? keepsWholeValue : keepsText;
    const judge = (actual: string | undefined): NotYet | undefined =>
      actual === undefined || keeps(value, actual)
        ? undefined
        : new NotYet(`it holds ${quote(actual)}`);
    const valueNow = async (): Promise<string | undefined> => {
      const now = await controlNow(filled.held, target);
      return now && (now.value ?? '');
    };
    let mayRetype = control === 'text' && value.length <= 60;
    await context.patience.until(goal, async () => {
      await context.driver.drawn();
      const actual = await valueNow();
      if (!judge(actual)) return undefined;
      if (!mayRetype || actual === before || value.startsWith(actual ?? '')) return judge(actual);
      // A field that can't keep up with keys that no person could press so fast scrambles them.
      mayRetype = false;
      filled = await typeIn(50);
      return judge(await valueNow());
    });
    const { held } = filled;
    await unlessGone(held.evaluate(({ tools, ref }) => tools.watchField(ref)));
    await context.lateChecks.readBack(context, {
      goal,
      look: async () => judge(await valueNow()),
      lookAfterActions: async () =>
        judge(await unlessGone(held.evaluate(({ tools, ref }) => tools.rewriteOf(ref)))),
    });
  });
}

/** Gives a target the focus. With a page, the keys go to whatever has it. */
async function focusOn(
  context: StepContext,
  subject: Locator | Page,
  purpose: 'keys' | 'append',
): Promise<void> {
  if (!isPage(subject))
    return act(
      context,
      subject,
      async ({ locator, element }) => {
        const held = await hold(locator);
        if (held instanceof NotYet) return held;
        const focused = await (editorsFor(locator.page(), held, element)?.focus(element) ??
          held.evaluate(({ tools, ref }, why) => tools.focus(ref, why), purpose));
        return focused && 'obstacle' in focused ? new NotYet(focused.obstacle) : undefined;
      },
      orEditorInput,
    );
  await context.settling.finishScripts(context);
  await context.patience.until('a page that takes keys', () => look(subject));
  // A field often gets the focus a moment after the click that shows it.
  for (const until = performance.now() + 1000; purpose === 'append' && performance.now() < until;) {
    const held = await focusedIn(subject);
    if (held && (await stateOf(held))?.control) break;
    await context.driver.drawn();
  }
  await beforeInput(context, subject);
}

/** What has the focus, in whichever frame. */
async function focusedIn(page: Page): Promise<Held | undefined> {
  for (const frame of page.frames()) {
    const hasField = (): boolean =>
      document.hasFocus() && !document.activeElement?.matches('iframe, body');
    if (!(await unlessGone(inFrame(frame, hasField), 2000))) continue;
    const held = await hold(frame.locator(':focus').last(), frame);
    if (!(held instanceof NotYet)) return held;
  }
  return undefined;
}

/** Adds text at the end of a field, and fails if the field loses some of it. */
export function append(subject: Locator | Page, text: string, options: Timed = {}): Promise<void> {
  const page = pageOf(subject);
  return step(
    page,
    { type: 'type', title: `Type in ${nameOf(subject)}`, ...options },
    async (context) => {
      await focusOn(context, subject, 'append');
      const held = await focusedIn(page);
      const field = held && (await stateOf(held));
      const editors = held && field && editorsFor(page, held, field);
      if (editors) {
        const goal = `${nameOf(subject)} to take the text`;
        const writing = { editors, editor: field, text, isSecret: false, goal };
        return typeCode(context, writing, () => page.keyboard.type(text));
      }
      const [first = '', ...rest] = Array.from(text);
      // The box of a code often hands the focus on a moment after its key.
      const isBox = field?.maxLength === 1;
      const before = field?.value ?? '';
      let hasChanged = false;
      for (const [index, part] of [first, ...(isBox ? rest : [rest.join('')])].entries()) {
        const box = isBox && index < rest.length ? await focusedIn(page) : undefined;
        await typeKeys(page, part);
        hasChanged ||= index === 0 && held !== undefined && (await stateOf(held))?.value !== before;
        await box?.evaluate(async ({ tools, element }) => {
          const began = performance.now();
          while (element?.matches(':focus') && performance.now() - began < 300) await tools.drawn();
        });
      }
      if (!held || !field || !showsItsText(field)) return;
      // A number field has no value until it has a digit.
      if (field.role === 'spinbutton' && /^[-+.]+$/.test(before + text)) return;
      await context.driver.drawn();
      await context.patience.until(`${nameOf(subject)} to take the text`, async () => {
        const actual = (await stateOf(held))?.value;
        // An app that took the text and then put the field back has used it, as for a tag.
        if (actual === undefined || (actual === before && hasChanged)) return undefined;
        if (!losesAppended(before, text, actual)) return undefined;
        const hasMovedOn =
          mayBePart(field, actual.length - before.length) &&
          !(await held.evaluate(({ element }) => element?.matches(':focus')));
        return hasMovedOn ? undefined : new NotYet(`it holds ${quote(actual)}`);
      });
    },
  );
}

/** Fails on a target that doesn't take the focus. */
export function press(subject: Locator | Page, key: string, options: Timed = {}): Promise<void> {
  const page = pageOf(subject);
  return step(
    page,
    { type: 'press', title: `Press a key in ${nameOf(subject)}`, ...options },
    async (context) => {
      await focusOn(context, subject, 'keys');
      // The browser's clipboard is shared with other tests.
      const field = run.clipboard && isPasteChord(key) ? await focusedIn(page) : undefined;
      await field?.evaluate(({ tools }, own) => tools.guardPaste(own), run.clipboard?.text ?? null);
      await page.keyboard.press(key).catch((error: unknown) => {
        if (!page.isClosed()) throw error;
      });
      if (field) await unlessGone(field.evaluate(({ tools }) => tools.release()));
      await afterInput(context, page);
    },
  );
}

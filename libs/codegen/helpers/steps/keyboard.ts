import type { Locator, Page } from '@playwright/test';
import { codeEditorsOf } from '../../../drivers/src/web/code-editors.ts';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import {
  type Actions,
  type FillOptions,
  isPasteChord,
  type Outcome,
} from '../../../replay/src/driver/input.ts';
import type { WorkTracking } from '../../../replay/src/driver/work.ts';
import { NotYet } from '../../../replay/src/step-deadline.ts';
import { keyboardSteps } from '../../../replay/src/steps/keyboard.ts';
import {
  askAbout,
  type Held,
  worldOf,
  isPage,
  nameOf,
  pageOf,
  places,
  surveyOf,
  withHeld,
} from '../finding.ts';
import { inFrame, unlessGone } from '../in-page.ts';
import { run } from '../run.ts';
import { afterInput, handle, hasSentInput, step, type Timed } from '../step.ts';

const maxTyped = 200;

async function typeKeys(page: Page, text: string, delay?: number): Promise<void> {
  await page.keyboard.type(text, { delay });
  // A character that no key has is entered with no key events, which some fields listen for.
  if (/[^\n -~]$/.test(text)) await page.keyboard.press('Shift');
}

async function replaceText(
  { world, ref }: Held,
  value: string,
  { secret, pace }: FillOptions,
): Promise<Outcome> {
  const page = world.tab;
  const focused = await world.call('focus', ref, 'replace');
  if ('obstacle' in focused) return focused;
  // Keys that go to another frame are beyond the guard, so a secret goes in one key at a time.
  if (secret && value.length <= maxTyped) {
    for (const key of value) {
      if (!(await world.call('hasFocus', ref))) {
        await world.call('release');
        return { obstacle: 'the page moves the focus away', begun: true };
      }
      await page.keyboard.type(key);
    }
  } else if (value.length > maxTyped || /[\n\t]/.test(value)) await page.keyboard.insertText(value);
  else if (value !== '') await typeKeys(page, value, pace === 'slowly' ? 50 : undefined);
  else if (!focused.isEmpty) await page.keyboard.press('Delete');
  const { strayedTo } = (await unlessGone(world.call('release'))) ?? {};
  return strayedTo
    ? { obstacle: `the page moves the focus to ${strayedTo}`, begun: true }
    : undefined;
}

async function giveFocus({ world, ref }: Held, purpose: 'keys' | 'append'): Promise<Outcome> {
  const focused = await world.call('focus', ref, purpose);
  return 'obstacle' in focused ? focused : undefined;
}

const fieldActions: Partial<Actions> = {
  focus: (element, purpose) => withHeld(element, (field) => giveFocus(field, purpose)),
  fill: (element, value, options) =>
    withHeld(element, async (field) =>
      element.control === 'text'
        ? replaceText(field, value, options)
        : ((await giveFocus(field, 'append')) ?? field.world.call('setValue', field.ref, value)),
    ),
  select: (element, options) =>
    withHeld(element, async (list) => {
      const problem = await giveFocus(list, 'keys');
      // A list that is dressed up by a script may hand its focus on.
      if (problem && !/^(the focus stays|it doesn't take the focus)/.test(problem.obstacle))
        return problem;
      // This call doesn't wait, so its answer comes back even if the choice leaves the page.
      return list.world.call('select', list.ref, options, true);
    }),
};

const fieldTracking: Omit<WorkTracking, 'pending'> = {
  watchField: (field) => askAbout(field, ({ world, ref }) => world.call('watchField', ref)),
  rewriteOf: (field) => askAbout(field, ({ world, ref }) => world.call('rewriteOf', ref)),
  hadEffects: async (list) =>
    (await askAbout(list, ({ world }) => world.call('hadEffects'))) ?? true,
};

/** What has the focus, in whichever frame. */
async function focusedIn(page: Page): Promise<UiElement | undefined> {
  for (const frame of page.frames()) {
    const asking = inFrame(
      frame,
      (tools) => (window === top || document.hasFocus()) && tools.focused(),
    );
    const found = await unlessGone(asking, 2000);
    if (!found || found.isFrame) continue;
    const held = { world: worldOf(frame), ref: found.element.ref };
    places.set(found.element, { locator: frame.locator(':focus'), held });
    return found.element;
  }
  return undefined;
}

async function pressKey(page: Page, key: string): Promise<void> {
  // The browser's clipboard is shared with other tests.
  const element = run.clipboard && isPasteChord(key) ? await focusedIn(page) : undefined;
  const field = element && places.get(element)?.held;
  await field?.world.call('guardPaste', run.clipboard?.text ?? null);
  await page.keyboard.press(key).catch((error: unknown) => {
    if (!page.isClosed()) throw error;
  });
  if (field) await unlessGone(field.world.call('release'));
}

/** With a page for a subject, the keys go to whatever has the focus. */
function keyboardStep(
  type: string,
  verb: string,
  subject: Locator | Page,
  { timeout, ...fields }: Timed & { value?: string | string[]; key?: string },
): Promise<void> {
  const page = pageOf(subject);
  const target = isPage(subject) ? undefined : { locator: subject };
  return step(page, { type, title: `${verb} ${nameOf(subject)}`, timeout }, async (context) => {
    const focused = async (): Promise<UiElement | undefined> =>
      !hasSentInput(context) && (await surveyOf(page)) instanceof NotYet
        ? undefined
        : focusedIn(page);
    await handle(
      keyboardSteps,
      context,
      { ...fields, target },
      {
        focused,
        actions: fieldActions,
        input: { type: (text) => typeKeys(page, text), key: (key) => pressKey(page, key) },
        codeEditors: codeEditorsOf(page as never),
        work: { ...run.watcher.work, ...fieldTracking },
      },
    );
    if (type === 'press') await afterInput(context, page);
  });
}

/** Types with real keys, as masked fields need, and fails if the field doesn't keep the text. */
export function fill(target: Locator, value: string, options: Timed = {}): Promise<void> {
  return keyboardStep('fill', 'Fill', target, { ...options, value });
}

/** Adds text at the end of a field, and fails if the field loses some of it. */
export function append(subject: Locator | Page, text: string, options: Timed = {}): Promise<void> {
  return keyboardStep('type', 'Type in', subject, { ...options, value: text });
}

/** Fails on a target that doesn't take the focus. */
export function press(subject: Locator | Page, key: string, options: Timed = {}): Promise<void> {
  return keyboardStep('press', 'Press a key in', subject, { ...options, key });
}

/** Fails if the list drops the choice, unless the choice made something else happen. */
export function select(
  target: Locator,
  value: string | string[],
  options: Timed = {},
): Promise<void> {
  return keyboardStep('select', 'Choose from', target, { ...options, value });
}

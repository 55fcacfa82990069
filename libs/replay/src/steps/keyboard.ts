import { describeTarget, pressesCharacter, type StepOf, type Target } from '@matinee/steps';
import type { UiElement } from '../driver/element.ts';
import type { CodeEditors, FillOptions } from '../driver/input.ts';
import { NotYet } from '../step-deadline.ts';
import { isCall } from '../traffic-log.ts';
import { quote } from '../wording.ts';
import { act } from './act.ts';
import { readBackCode, typeCode } from './code-editors.ts';
import type { Handlers, StepContext } from './context.ts';
import { whatItHolds } from './field-text.ts';
import { keepsText, keepsWholeValue, losesAppended } from './kept-text.ts';
import { lookForOne } from './locate.ts';
import { dismissOverlays } from './overlays.ts';

const lateFocusMs = 1000;
const maxRetyped = 60;
const maxKeySinkPx = 16;
const maxPartPx = 100;
const nextBoxMs = 300;

/** The field as it is now, or the one drawn in its place. Nothing if the app has moved on from it. */
async function fieldNow(
  context: StepContext,
  target: Target,
  element: UiElement,
): Promise<UiElement | undefined> {
  const same = await context.driver.readBack(element);
  if (same) return same;
  const redrawn = await lookForOne({ ...context, overlays: [] }, target);
  return redrawn instanceof NotYet ? undefined : redrawn.element;
}

const takenBack = ({ finding, difference }: NotYet): NotYet =>
  new NotYet(
    `${finding}: the page changed it afterwards. If it should, use a type step`,
    difference,
  );

/** Terminals take keys through a tiny field, which never holds the text. */
const showsItsText = ({ control, box }: UiElement): boolean =>
  control === 'text' && box.width > maxKeySinkPx && box.height > 2;

/** The box of a code often hands the focus on a moment after its key, and has no room for another. */
function focusToLeave({ driver, deadline }: StepContext, box: UiElement): Promise<void> {
  const stays = async (): Promise<string | undefined> =>
    (await driver.focused())?.ref === box.ref ? 'the focus stays in a full box' : undefined;
  return deadline.holdWhile(stays, nextBoxMs);
}

/** Whether a field that took this many characters can be one part of a code, a date or a number. */
const mayBePart = ({ maxLength, box }: UiElement, taken: number): boolean =>
  taken <= 1 || maxLength !== undefined || box.width <= maxPartPx;

const editorsFor = ({ driver }: StepContext, { drawnCode }: UiElement): CodeEditors | undefined =>
  drawnCode === undefined ? undefined : driver.codeEditors;

/** What takes a code editor's keys is too small or too clear to count as visible. */
const orEditorInput = {
  orUnseen: ({ drawnCode }: UiElement): boolean => drawnCode !== undefined,
};

/** Call it before text goes into a field. Says whether messages must leave the text out. */
async function admit(
  { variables, bound, passwords, keystrokes }: StepContext,
  field: UiElement | undefined,
  text: string,
  secrets: string[],
): Promise<boolean> {
  if (field) await bound?.beforeUse(variables.bound(secrets), field);
  const isPassword = secrets.length === 0 && field?.isPassword === true && text !== '';
  if (isPassword) await passwords.typing(text);
  else passwords.noteOpen(text);
  keystrokes?.watch(isPassword ? [text] : variables.valuesOf(secrets));
  return isPassword || secrets.length > 0;
}

/** What a key such as `a`, `KeyA` or `Shift+Digit1` adds to a field, near enough to look for. */
const characterOf = (key: string): string => {
  const last = Array.from(key).at(-1) ?? '';
  if (last === key) return key;
  return key.startsWith('Shift+') ? last.toUpperCase() : last.toLowerCase();
};

async function focusFor(
  step: StepOf<'type' | 'press'>,
  context: StepContext,
  secrets: string[],
): Promise<void> {
  const { driver, deadline, variables } = context;
  const isTyping = step.type === 'type';
  if (step.target !== undefined) {
    return act(
      context,
      isTyping ? 'type in' : 'press a key in',
      step.target,
      (element) => {
        variables.allow(secrets, element.origin);
        return (
          editorsFor(context, element)?.focus(element) ??
          driver.actions.focus(element, isTyping ? 'append' : 'keys')
        );
      },
      orEditorInput,
    );
  }
  await context.settling.finishScripts(context);
  await dismissOverlays(context);
  if (isTyping) {
    const noField = async (): Promise<string | undefined> =>
      (await driver.focused())?.control ? undefined : 'no field has the focus';
    await deadline.holdWhile(noField, lateFocusMs);
  }
  context.element = await deadline.until(
    'a page that takes keys',
    async () => (await driver.focused()) ?? new NotYet('it is still loading'),
  );
  variables.allow(secrets, context.element.origin);
  await context.beforeInput();
}

const raisedDialog = ({ result: { notes = [] } }: StepContext['record']): boolean =>
  notes.some((note) => /^(Accepted|Dismissed) the (alert|confirm|prompt)/.test(note));

/** Whether the latest action has changed the page apart from this list, or sent or asked something. */
async function hasDoneSomething(
  { driver, trafficLog, settling, record }: StepContext,
  list: UiElement,
): Promise<boolean> {
  // Where the first option is a value like any other, a call only shows that the choice was sent and lost.
  const hasSent = trafficLog.requests.some(
    (entry) =>
      entry.action === trafficLog.actions.latest &&
      (list.value === '' || !isCall(entry)) &&
      !settling.work.isPolled(entry),
  );
  return hasSent || raisedDialog(record) || ((await driver.work?.hadEffects(list)) ?? false);
}

export const keyboardSteps: Handlers<'fill' | 'type' | 'press' | 'select'> = {
  async fill(step, context, written) {
    const { target, value } = step;
    const { driver, deadline, variables } = context;
    const secrets = variables.secretsIn(written.value);
    let secret = secrets.length > 0;
    const typeIn = (pace: FillOptions['pace']): Promise<UiElement> =>
      act(
        context,
        'fill',
        target,
        async (element) => {
          if (element.control === 'select') return element;
          const editors = editorsFor(context, element);
          if (!editors && element.control !== 'text' && element.control !== 'whole')
            return new NotYet(`${element.preview} is not a field that takes text`);
          variables.allow(secrets, element.origin);
          secret = await admit(context, element, value, secrets);
          return (
            (await (editors?.replace(element, value) ??
              driver.actions.fill(element, value, { secret: secrets.length > 0, pace }))) ?? element
          );
        },
        orEditorInput,
      );
    // Only what can be typed again is typed at once.
    const isShort = value.length <= maxRetyped;
    let filled = await typeIn(isShort ? 'at once' : 'in turn');
    const goal = `${describeTarget(target)} to keep ${secret ? 'the secret' : quote(value)}`;
    const editors = editorsFor(context, filled);
    if (editors)
      return readBackCode(context, {
        editors,
        editor: filled,
        text: value,
        isSecret: secret,
        goal,
      });
    // Chrome's recordings don't say whether a changed field is a list.
    if (filled.control === 'select')
      return keyboardSteps.select({ ...step, type: 'select' }, context, {
        ...written,
        type: 'select',
      });
    let mayRetype = filled.control === 'text' && isShort;
    const keeps = filled.control === 'whole' ? keepsWholeValue : keepsText;
    const check = async (): Promise<NotYet | undefined> => {
      await driver.drawn(filled);
      const now = await fieldNow(context, target, filled);
      const actual = now?.value ?? '';
      if (!now || keeps(value, actual)) return undefined;
      // A field that can't keep up with keys that no person could press so fast scrambles them, or drops the last ones.
      const isCut = value.startsWith(actual) && (actual === '' || actual.length === now.maxLength);
      if (mayRetype && actual !== filled.value && !isCut) {
        mayRetype = false;
        filled = await typeIn('slowly');
        return check();
      }
      return whatItHolds(actual, value, secret);
    };
    await deadline.until(goal, check);
    const judge = (actual: string): NotYet | undefined =>
      keeps(value, actual) ? undefined : takenBack(whatItHolds(actual, value, secret));
    const look = async (): Promise<NotYet | undefined> => {
      const now = await fieldNow(context, target, filled);
      return now && judge(now.value ?? '');
    };
    await context.lateChecks.readBack(context, {
      goal,
      look,
      watch: async () => driver.work?.watchField(filled),
      async lookAfterActions() {
        const actual = await driver.work?.rewriteOf(filled);
        return actual === undefined ? undefined : judge(actual);
      },
    });
  },

  async type(step, context, written) {
    const { driver, deadline, variables } = context;
    const secrets = variables.secretsIn(written.value);
    const hasSecrets = secrets.length > 0;
    await focusFor(step, context, secrets);
    const field = await driver.focused();
    // With no target, the caret can be anywhere in what the field holds.
    if (field && step.target === undefined) context.bound?.beforeKey(field, 'text');
    const isSecret = await admit(context, field, step.value, secrets);
    const before = field?.value ?? '';
    const [first = '', ...rest] = Array.from(step.value);
    const isBox = field?.maxLength === 1;
    let hasChanged = false;
    async function pressKeys(): Promise<void> {
      // The focus can move on by itself, as between the boxes of a code, and into another frame.
      for (const [index, part] of [
        first,
        ...(hasSecrets || isBox ? rest : [rest.join('')]),
      ].entries()) {
        const now = index === 0 ? field : await driver.focused();
        hasChanged ||= now?.value !== field?.value;
        if (hasSecrets) variables.allow(secrets, now?.origin);
        await driver.input.type(part);
        if (isBox && now && index < rest.length) await focusToLeave(context, now);
      }
    }
    const goal = `${step.target === undefined ? 'the focused field' : describeTarget(step.target)} to take ${isSecret ? 'the secret' : quote(step.value)}`;
    const editors = field && editorsFor(context, field);
    if (editors)
      return typeCode(
        context,
        { editors, editor: field, text: step.value, isSecret, goal },
        pressKeys,
      );
    await pressKeys();
    if (step.target === undefined && !field?.control)
      context.note('No field had the focus, so the keys went to the page');
    if (!field || !showsItsText(field)) return;
    // A number field has no value until it has a digit.
    if (field.role === 'spinbutton' && /^[-+.]+$/.test(before + step.value)) return;
    await driver.drawn();
    await deadline.until(goal, async () => {
      const actual = (await driver.readBack(field))?.value;
      // An app that took the text and then put the field back has used it, as for a tag.
      if (actual === undefined || (actual === before && hasChanged)) return undefined;
      if (!losesAppended(before, step.value, actual)) return undefined;
      const hasMovedOn =
        mayBePart(field, actual.length - before.length) &&
        (await driver.focused())?.ref !== field.ref;
      return hasMovedOn ? undefined : whatItHolds(actual, before + step.value, isSecret);
    });
  },

  async press(step, context, written) {
    const { driver, variables } = context;
    await focusFor(step, context, variables.secretsIn(written.key));
    const { element: field } = context;
    if (field) context.bound?.beforeKey(field, step.key);
    if (!field?.isPassword || !pressesCharacter(step)) return driver.input.key(step.key);
    const [before, key] = [field.value ?? '', characterOf(step.key)];
    await context.passwords.pressing(before, key);
    context.keystrokes?.watch([before + key]);
    // Typed text stays out of a trace, and a pressed key doesn't.
    await (key === step.key ? driver.input.type(key) : driver.input.key(step.key));
  },

  async select({ target, value }, context, written) {
    const { driver, deadline, variables } = context;
    const chosen = await act(context, 'choose from', target, async (element) => {
      if (element.control !== 'select')
        return new NotYet(`${element.preview} is not a <select>. Click it, and then its option`);
      variables.allow(variables.secretsIn(written.value), element.origin);
      const choice = await driver.actions.select(element, [value].flat());
      return 'obstacle' in choice ? choice : { element, ...choice };
    });
    const { element, value: expected, heading = '' } = chosen;
    const goal = `${describeTarget(target)} to keep the value ${quote(expected)}`;
    const valueNow = async (): Promise<string> =>
      (await fieldNow(context, target, element))?.value ?? expected;
    // A menu of commands goes back to its heading after each one.
    const isReset = (actual: string): boolean =>
      actual === element.value && (actual === '' || actual === heading);
    const dropped = (actual: string, hint = ''): NotYet =>
      new NotYet(`it has ${quote(actual)}${hint}`, { expected, actual });
    await driver.drawn(element);
    await deadline.until(goal, async () => {
      const actual = await valueNow();
      return actual === expected || isReset(actual) ? undefined : dropped(actual);
    });
    await context.lateChecks.readBack(context, {
      goal,
      async look() {
        const actual = await valueNow();
        if (actual === expected) return undefined;
        if (!isReset(actual) || context.lateChecks.hasRefusal) return dropped(actual);
        if (await hasDoneSomething(context, element)) {
          context.note('The list went back to its first option');
          return undefined;
        }
        return dropped(
          actual,
          ', and the choice did nothing else. To go on all the same, give the step allowFail',
        );
      },
    });
  },
};

import { collapse } from '@matinee/basics';
import {
  clickableOf,
  controlOf,
  isEnabled,
  isNativeField,
  valueOf,
  valueOfOptions,
} from './controls.ts';
import { watchEffects } from './effects.ts';
import { isOutOfSight, overlayOver } from './hit-target.ts';
import { begin, guardKeys } from './input-guard.ts';
import { isPasswordField } from './password-fields.ts';
import { type Blocked, type EncodedFile, type Probe, transparent } from './protocol.ts';
import { documentId, elementOf, isStillTheMatch, matchesNow, replaced } from './refs.ts';
import { frameFor } from './rest.ts';
import { announce, giveFiles, giveValue, takeFiles } from './set-value.ts';
import { preview } from './text.ts';
import { activeElement, descendantsOf, isWithin, lineOf } from './tree.ts';

function fieldOf(ref: string): Element | undefined {
  const element = elementOf(ref);
  return element && controlOf(element);
}

/** The element that takes the focus for another: its editor, its control or its button. */
function focusableOf(element: Element): Element {
  const control = controlOf(element);
  const editable = lineOf(control).filter(
    (part) => part instanceof HTMLElement && part.isContentEditable,
  );
  if (!isNativeField(control) && editable[0] === control) return editable.at(-1) ?? control;
  return control.hasAttribute('tabindex') ? control : clickableOf(control);
}

/** Some apps draw a field anew at every key, and move the focus to the new one. */
function takesKeysFor(ref: string, hit: Element): boolean {
  const element = elementOf(ref);
  return (element ? [element] : (matchesNow(ref) ?? [])).some((match) =>
    isWithin(hit, focusableOf(match)),
  );
}

export function hasFocus(ref: string): boolean {
  const active = activeElement();
  return active !== null && document.hasFocus() && takesKeysFor(ref, active);
}

/** Puts the caret at the end, in engines where the document's selection doesn't reach into a field. */
export function setValueAnew(field: HTMLInputElement | HTMLTextAreaElement): void {
  const { value } = field;
  if (value === '') return;
  field.value = '';
  field.value = value;
}

function placeCaret(field: Element, where: 'all' | 'end'): void {
  if (isNativeField(field)) {
    field.select();
    // Email and number fields have no selection range to set.
    if (where === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
    if (where === 'end' && CSS.supports('-moz-appearance', 'none')) setValueAnew(field);
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    getSelection()?.selectAllChildren(field);
    if (where === 'end') getSelection()?.collapseToEnd();
  }
}

export function whyUnfocused(): string {
  const active = activeElement();
  const isElsewhere = active && active !== document.body;
  return isElsewhere ? `the focus stays on ${preview(active)}` : "it doesn't take the focus";
}

export async function focus(
  ref: string,
  purpose: 'keys' | 'append' | 'replace',
  barrierTo = overlayOver,
): ReturnType<Probe['focus']> {
  const isGivenUp = begin();
  const element = elementOf(ref);
  if (!element) return replaced;
  const field = controlOf(element);
  const hadFocus = hasFocus(ref);
  const veil = barrierTo(element);
  if (veil && !hadFocus) return veil;
  const focusable = focusableOf(element);
  if (!hadFocus && (focusable instanceof HTMLElement || focusable instanceof SVGElement))
    focusable.focus();

  // Apps move the focus or the caret in answer to the focus, and often a moment later.
  await frameFor(element);
  if (isGivenUp() || !isStillTheMatch(ref, element)) return replaced;
  if (!isEnabled(element)) return { obstacle: 'it is disabled' };
  if (!hasFocus(ref)) return { obstacle: whyUnfocused(), isAboutFocus: true };
  if (!hadFocus && isOutOfSight(element)) return transparent;
  const isNative = isNativeField(field);
  if (
    purpose !== 'keys' &&
    field.matches('input[readonly], textarea[readonly], [aria-readonly=true]')
  )
    return { obstacle: 'it is read-only' };

  if (purpose === 'replace') {
    placeCaret(field, 'all');
    guardKeys((hit) => takesKeysFor(ref, hit));
  } else if (purpose === 'append' || !hadFocus) placeCaret(field, 'end');
  return { isEmpty: !valueOf(field), isNative };
}

export function setValue(ref: string, value: string): Blocked | undefined {
  const field = fieldOf(ref);
  if (!(field instanceof HTMLInputElement)) return replaced;
  const trial = document.createElement('input');
  trial.type = field.type;
  trial.value = value.trim();
  if (trial.value === '' && value !== '')
    return {
      obstacle: `a ${field.type} field takes its value in ISO form, such as 2031-04-09 or 17:05`,
    };
  giveValue(field, value.trim());
  announce(field);
  return undefined;
}

export function overwriteFields(ref: string, text: string, filler: string): boolean {
  if (!ref.startsWith(documentId)) return false;
  // "Show password" may have drawn another field in its place.
  const copies = [...descendantsOf(document.documentElement)].filter(
    (other) => isNativeField(other) && other.value.includes(text) && isPasswordField(other, ''),
  );
  const fields = [fieldOf(ref) ?? [], copies].flat().filter(valueOf);
  for (const field of new Set(fields)) {
    const value = filler.repeat(valueOf(field)?.length ?? 0);
    if (field.hasAttribute('value')) field.setAttribute('value', value);
    if (isNativeField(field))
      Reflect.set(Object.getPrototypeOf(field) as object, 'value', value, field);
    else field.textContent = value;
    // The app's own copy goes too.
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  }
  return fields.length > 0;
}

export function select(
  ref: string,
  wanted: string[],
  choose: boolean,
): ReturnType<Probe['select']> {
  const list = fieldOf(ref);
  if (!(list instanceof HTMLSelectElement)) return replaced;
  if (wanted.length !== 1 && !list.multiple) return { obstacle: 'it takes exactly one option' };
  const options = [...list.options];
  const chosen = new Set<HTMLOptionElement>();
  for (const words of wanted) {
    const byLabel = options.filter(({ label }) => collapse(label) === collapse(words));
    const matches = byLabel.length > 0 ? byLabel : options.filter(({ value }) => value === words);
    const open = matches.filter((option) => !option.matches(':disabled, [hidden]'));
    const name = JSON.stringify(words);
    if (matches.length === 0) {
      const labels = options.slice(0, 20).map(({ label }) => JSON.stringify(label));
      return { obstacle: `it has no option ${name}, only ${labels.join(', ') || 'an empty list'}` };
    }
    if (!open[0]) return { obstacle: `its option ${name} is disabled` };
    if (new Set(open.map(({ value }) => value)).size > 1)
      return {
        obstacle: `it has ${open.length} options ${name}. Choose one by its value: ${valueOfOptions(open)}`,
      };
    chosen.add(open[0]);
  }
  const value = valueOfOptions(options.filter((option) => chosen.has(option)));
  if (choose) {
    list.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
    watchEffects(list);
    announce(list);
  }
  return { value, heading: options[0]?.value };
}

export function setFiles(ref: string, files: EncodedFile[]): Blocked | undefined {
  const input = fieldOf(ref);
  if (!(input instanceof HTMLInputElement)) return replaced;
  return giveFiles(input, takeFiles(files));
}

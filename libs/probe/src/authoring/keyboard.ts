import type { Act } from '@matinee/replay/authoring';
import type { Step } from '@matinee/steps';
import { mayBeClosedIn } from '../code-editors.ts';
import { isNativeField, kindOf } from '../controls.ts';
import {
  beginStroke,
  endEditing,
  expectInput,
  isKeySink,
  noteInput,
  noteKeyUp,
  settleEditing,
  subjectFor,
  takesText,
} from './editing.ts';
import { reportFiles } from './files.ts';
import { checkPicker, selectStep } from './pickers.ts';
import { endToggling, isPointerBusy } from './pointer.ts';
import { idOf, onTrusted, report } from './report.ts';
import { noteAct, stepsThatReveal } from './revealed-elements.ts';
import { stepTargetOf } from './sightings.ts';
import { isControl } from './subjects.ts';
import { Namer } from './targets.ts';

const silentKeys =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|Audio.*|Media.*|Browser.*)$/;
const browserKeys =
  /^(F5|F11|F12|Alt\+(ArrowLeft|ArrowRight|Tab)|ControlOrMeta\+(Shift\+)?([lrtwnq]|Tab|PageUp|PageDown))$/i;
const editingKeys = /(^|\+)(Backspace|Delete)$|^ControlOrMeta\+(Shift\+)?[vxzy]$|^Shift\+Insert$/i;
const caretKeys = /(^|\+)(ArrowLeft|ArrowRight|Home|End)$|^ControlOrMeta\+[ac]$|^Shift\+Arrow/i;

/** The key that was reported as a step, and whose own effect on a field may yet follow. */
let heldKey: string | undefined;
let lastKey = '';
/** The key that went down last. */
let latest = { code: '', isDown: false };
let isComposing = false;

function characterOf(event: KeyboardEvent): string | undefined {
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  return /^.$/u.test(event.key) && !isChord ? event.key : undefined;
}

function chordOf(event: KeyboardEvent): string {
  const isCharacter = /^\S$/u.test(event.key);
  const held = [
    (event.ctrlKey || event.metaKey) && 'ControlOrMeta',
    event.altKey && 'Alt',
    event.shiftKey && (!isCharacter || event.ctrlKey || event.metaKey) && 'Shift',
  ];
  return [...held.filter(Boolean), event.key === ' ' ? 'Space' : event.key].join('+');
}

function leadInOf(key: string, element: Element): Act['leadIn'] {
  if (takesText(element) && caretKeys.test(key)) return 'subject';
  if (!/^(Shift\+)?Tab$/.test(key) || isKeySink(element)) return undefined;
  // Tab also takes a suggestion, or indents.
  const mayChoose =
    element.matches('[aria-expanded=true], [contenteditable]') || /^Arrow(Up|Down)/.test(lastKey);
  return mayChoose ? undefined : 'anywhere';
}

function reportKey(key: string, element: Element, character?: string): void {
  endEditing();
  const namer = new Namer();
  const isNamed = isControl(element) && !isKeySink(element) && !key.endsWith('Tab');
  const target = isNamed ? stepTargetOf(element, namer) : undefined;
  const isText =
    character !== undefined &&
    !mayBeClosedIn(element, character) &&
    (isKeySink(element) || character > '~');
  const step: Step = isText
    ? { type: 'type', target, value: character }
    : { type: 'press', target, key };
  const before = target && stepsThatReveal(element, target, namer);
  report({
    kind: 'act',
    act: { step, before, subject: subjectFor(element), leadIn: leadInOf(key, element) },
  });
  heldKey = key;
}

function onKeyDown(event: KeyboardEvent, element: Element): void {
  heldKey = undefined;
  // Autofill sends key events that have no key.
  if (!event.key || silentKeys.test(event.key) || event.isComposing) return;
  latest = { code: event.code, isDown: true };
  endToggling();
  const key = chordOf(event);
  const character = characterOf(event);
  const kind = kindOf(element);
  const isNavigation = /^(Shift\+)?Tab$|^Escape$/.test(key);
  if (browserKeys.test(key) || (kind === 'select' && !isNavigation)) return;
  if (takesText(element) && (character !== undefined || editingKeys.test(key)))
    beginStroke(element, character === undefined ? { key } : { text: character });
  else if (kind !== 'whole' || isNavigation || key === 'Enter') reportKey(key, element, character);
  noteAct();
  lastKey = key;
}

function onKeyUp({ key, code }: KeyboardEvent): void {
  // A quick typist presses the next key first. macOS tells only of Command's release in a chord.
  const released = code === latest.code || key === 'Meta' ? latest : undefined;
  if (released) released.isDown = false;
  // Space changes a checkbox only after this event.
  setTimeout(() => {
    if (released === latest) {
      heldKey = undefined;
      noteKeyUp();
    }
    checkPicker();
  });
}

function reportChoice(control: HTMLSelectElement | HTMLInputElement): void {
  endEditing();
  const namer = new Namer();
  const target = stepTargetOf(control, namer);
  const step: Step =
    control instanceof HTMLSelectElement
      ? selectStep(control, target)
      : { type: control.checked ? 'check' : 'uncheck', target };
  const before = stepsThatReveal(control, target, namer);
  const absorbsKey = step.type !== 'select' && heldKey !== undefined;
  report({ kind: 'act', act: { step, before, subject: idOf(control), absorbsKey } });
}

function onInput(_event: Event, element: Element): void {
  const kind = kindOf(element);
  if (element instanceof HTMLSelectElement) reportChoice(element);
  else if (element instanceof HTMLInputElement && kind === 'file') reportFiles(element);
  else if (element instanceof HTMLInputElement && kind === 'toggle') {
    if (heldKey && !isPointerBusy() && /^(Space|Arrow)/.test(heldKey)) reportChoice(element);
  } else if (takesText(element) && !isComposing && (isNativeField(element) || !heldKey))
    noteInput(element, { absorbsKey: heldKey !== undefined });
}

function onText(element: Element, text: string | undefined): void {
  if (takesText(element)) expectInput(element, { text });
  else if (text && isKeySink(element))
    report({ kind: 'act', act: { step: { type: 'type', value: text }, subject: idOf(element) } });
}

/** What a key that is a step did to a field is known only once it is up. */
export function settleTyping(): void {
  if (heldKey === undefined || !latest.isDown) settleEditing();
}

export function watchKeyboard(): void {
  onTrusted('keydown', onKeyDown);
  onTrusted('keyup', onKeyUp);
  onTrusted('pointerdown', () => (heldKey = undefined));
  onTrusted('beforeinput', ({ data, inputType }, element) => {
    if (isComposing || inputType === 'insertFromPaste') return;
    // A key that is a step replays its own effect. Enter sends this event though it changes nothing.
    if (!heldKey) onText(element, data ?? undefined);
  });
  onTrusted('paste', ({ clipboardData }, element) => {
    const field = element.closest('[contenteditable]') ?? element;
    if (takesText(field)) onText(field, clipboardData?.getData('text/plain'));
  });
  onTrusted('input', onInput);
  onTrusted('compositionstart', (_event, element) => {
    isComposing = true;
    if (takesText(element)) beginStroke(element, {});
  });
  // Chromium doesn't mark this event as trusted, but only a trusted one starts a composition.
  addEventListener(
    'compositionend',
    (event) => {
      const [element] = event.composedPath();
      if (!isComposing || !(element instanceof Element)) return;
      isComposing = false;
      if (takesText(element)) noteInput(element, { text: event.data });
      else onText(element, event.data);
    },
    true,
  );
}

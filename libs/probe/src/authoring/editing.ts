// Turns typed, pasted and composed text into the value that it leaves in a field.
import type { Act } from '@matinee/replay/authoring';
import type { Step, TargetQuery } from '@matinee/steps';
import { editorOf, mayBeClosedIn } from '../code-editors.ts';
import { isNativeField, kindOf, valueOf } from '../controls.ts';
import { idOf, newId, report } from './report.ts';
import { mutationCount, stepsThatReveal } from './revealed-elements.ts';
import { stepTargetOf } from './sightings.ts';
import { secretNameOf } from './subjects.ts';
import { Namer } from './targets.ts';

/** A field that is being edited. It is named before its first change, which may rename it. */
interface Editing {
  field: Element;
  target: TargetQuery;
  before: Step[];
  secretName?: string;
  /** The value when it was last looked at. */
  value?: string;
}

/** One key, paste or composition, whose effect is not known yet. */
export interface Stroke {
  /** The key, where it types nothing itself. */
  key?: string;
  text?: string;
  absorbsKey?: boolean;
}

/** How long an app may take to draw what was typed. */
const lateMs = 300;

let editing: Editing | undefined;
let pending: (Stroke & { wasPlain: boolean; mutations: number }) | undefined;
let strokeAt = -Infinity;
let timer: number | undefined;

/** Code editors and terminals take keys through a text area that holds none of their text. */
export function isKeySink(element: Element): boolean {
  if (Reflect.get(element, 'editContext')) return true;
  if (!(element instanceof HTMLTextAreaElement)) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 10 || height <= 2 || !element.checkVisibility({ opacityProperty: true });
}

/** Whether `fill` can give the field all that it holds. It can't give an editor's formatting. */
function isPlain(field: Element): boolean {
  if (isNativeField(field)) return true;
  // A `fill` would leave the caret behind the brackets that the editor has closed.
  if (editorOf(field)) return false;
  const formatting = ':not(p, div, span, br), span[style], :scope > :not(br):nth-child(2)';
  return !field.querySelector(formatting) && !valueOf(field)?.includes('\n');
}

function typedValue(field: Element): string {
  // A selected ending is the field's suggestion, which nobody typed.
  const isSuggesting =
    isNativeField(field) && field.selectionStart && field.selectionEnd === field.value.length;
  return isSuggesting
    ? field.value.slice(0, field.selectionStart ?? undefined)
    : (valueOf(field) ?? '');
}

const lastValues = new WeakMap<Element, string>();

/** Edits of one field become one step, unless the app has emptied the field in between. */
export function subjectFor(field: Element): string {
  const wasEmptied = lastValues.get(field) && !valueOf(field);
  if (!wasEmptied) return idOf(field);
  lastValues.delete(field);
  return idOf(field, newId());
}

function fillAct({ target, secretName }: Editing, value: string): Act {
  const secret = value && secretName ? { name: secretName, origin } : undefined;
  return { step: { type: 'fill', target, value }, secret };
}

function actFor(
  edit: Editing,
  stroke: NonNullable<typeof pending>,
  value: string,
): Act | undefined {
  const { target, field } = edit;
  const { key, text } = stroke;
  const typed: Step | undefined = !text
    ? undefined
    : mayBeClosedIn(field, text)
      ? { type: 'press', target, key: text }
      : { type: 'type', target, value: text };
  const pressed: Step | undefined = key ? { type: 'press', target, key } : undefined;
  const keystroke = edit.secretName ? undefined : (typed ?? pressed);
  if (!stroke.wasPlain || !isPlain(field)) return keystroke && { step: keystroke };
  // The app took the text away in answer to the key, as a chat does at Enter.
  if (stroke.absorbsKey && value === '') return undefined;
  // A comma that turns the text into a tag, or a Backspace that removes one.
  const isCommand = value === '' && (text ? edit.value !== '' : edit.value === '');
  if (isCommand && keystroke && mutationCount() !== stroke.mutations)
    return {
      step: /^[!-~]$/.test(text ?? '') ? { type: 'press', target, key: text ?? '' } : keystroke,
    };
  return value === edit.value
    ? undefined
    : { ...fillAct(edit, value), absorbsKey: stroke.absorbsKey };
}

/** Reports what the last stroke did. */
export function settleEditing(): void {
  clearTimeout(timer);
  const stroke = pending;
  pending = undefined;
  if (!editing) return;
  const { field } = editing;
  const value = typedValue(field);
  const isLate =
    performance.now() - strokeAt < lateMs * 2 && value !== editing.value && value !== '';
  const late = isLate && isPlain(field) ? fillAct(editing, value) : undefined;
  const act = stroke ? actFor(editing, stroke, value) : late;
  if (stroke) timer = setTimeout(settleEditing, lateMs);
  if (stroke || late) editing.value = value;
  if (!act) return;
  lastValues.set(field, value);
  report({ kind: 'act', act: { ...act, before: editing.before.splice(0), subject: idOf(field) } });
}

export function endEditing(): void {
  settleEditing();
  editing = undefined;
}

function startEditing(field: Element): Editing {
  const value = valueOf(field) ?? '';
  // Some apps draw a field anew at every key.
  if (editing && !editing.field.isConnected && value !== '' && value === editing.value)
    idOf(field, idOf(editing.field));
  const namer = new Namer();
  const target = stepTargetOf(field, namer);
  const before = stepsThatReveal(field, target, namer);
  return { field, target, before, secretName: secretNameOf(field), value };
}

export const takesText = (element: Element): boolean =>
  (kindOf(element) === 'text' || kindOf(element) === 'whole') && !isKeySink(element);

/** Called before a stroke reaches a field. */
export function beginStroke(field: Element, stroke: Stroke): void {
  settleEditing();
  if (editing?.field !== field) editing = startEditing(field);
  subjectFor(field);
  editing.value = typedValue(field);
  pending = { ...stroke, wasPlain: isPlain(field), mutations: mutationCount() };
  strokeAt = performance.now();
  timer = setTimeout(settleEditing, 100);
}

/** Called when text is about to go into a field, which no key may have announced. */
export function expectInput(field: Element, stroke: Stroke): void {
  if (!pending || editing?.field !== field) beginStroke(field, stroke);
  else if (stroke.text) pending.text = stroke.text;
}

/** Called when a field has changed. A slider, a picker or autofill gives no warning of that. */
export function noteInput(field: Element, stroke: Stroke): void {
  if (!pending || editing?.field !== field) {
    strokeAt = -Infinity;
    beginStroke(field, stroke);
    if (editing) editing.value = undefined;
  } else if (stroke.text) pending.text = stroke.text;
  clearTimeout(timer);
  // An app can answer a key as it comes up, as a chat that sends at Enter does.
  if (!pending?.absorbsKey) timer = setTimeout(settleEditing);
}

export function noteKeyUp(): void {
  if (pending?.absorbsKey) settleEditing();
}

import { collapse, messageOf } from '@matinee/basics';
import type { FindOptions, UiElement } from '@matinee/replay/element';
import type { Target } from '@matinee/steps';
import {
  getAriaChecked,
  getAriaRole,
  getElementAccessibleName,
  isElementVisible,
} from 'ivya/utils';
import { drawnText, editorOf } from './code-editors.ts';
import { controlOf, isEnabled, isNativeField, kindOf, labelsOf, valueOf } from './controls.ts';
import { isPasswordField, rememberPasswordFieldsNear } from './password-fields.ts';
import type { Probe } from './protocol.ts';
import { resolve } from './query.ts';
import { elementOf, isReused, refOf } from './refs.ts';
import { preview, visibleText } from './text.ts';
import { watchForChange } from './time.ts';
import { activeElement, isFrame } from './tree.ts';
import { isClearOverItsLook, whyUnseen } from './visibility.ts';

function isUsableUnseen(element: Element): boolean {
  if (element.matches('input[type=file], input[type=hidden], meta, link')) return true;
  if (kindOf(element) === 'toggle') return labelsOf(element).length > 0;
  return (
    element.checkVisibility({ visibilityProperty: true }) && collapse(element.textContent) === ''
  );
}

export function describe(element: Element, ref: string, attribute?: string): UiElement {
  const control = controlOf(element);
  const kind = kindOf(control);
  const editor = editorOf(control);
  const visible = isElementVisible(element);
  const unseen = visible ? whyUnseen(element) : undefined;
  const { shown, source, edges } = visibleText(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const name = collapse(getElementAccessibleName(element, !visible));
  const isTextField = kind === 'text' && isNativeField(control);
  return {
    ref,
    role: getAriaRole(element) ?? '',
    name,
    preview: preview(element),
    text: shown,
    sourceText: source === shown ? undefined : source,
    edges: edges.length > 2 ? edges : undefined,
    control: kind,
    value: valueOf(control),
    isPassword: (isTextField && isPasswordField(control, name)) || undefined,
    drawnCode: editor && drawnText(editor),
    maxLength: isNativeField(control) && control.maxLength >= 0 ? control.maxLength : undefined,
    attribute: attribute === undefined ? undefined : (element.getAttribute(attribute) ?? undefined),
    checked: kind === 'toggle' ? getAriaChecked(control) : undefined,
    visible: visible && !unseen,
    unseen,
    usableUnseen:
      editor && element.matches('textarea, [role=textbox]')
        ? isElementVisible(editor.root) && !whyUnseen(editor.root)
        : visible
          ? unseen && unseen === 'transparent' && isClearOverItsLook(element)
          : isUsableUnseen(element),
    enabled: isEnabled(element),
    box: { x, y, width, height },
    origin,
  };
}

/** Why this document is no page of the app, in which every element would count as absent. */
export function whyNoPage(): string | undefined {
  if (location.protocol === 'chrome-error:') return 'the browser shows its error page';
  if (location.href !== 'about:blank' || document.body?.hasChildNodes()) return undefined;
  return window === top ? 'no page is open in this tab' : 'its frame is still empty';
}

export function find(
  target: Target,
  { limit = 5, attribute, ...reading }: FindOptions,
): ReturnType<Probe['find']> {
  watchForChange();
  const reason = whyNoPage();
  if (reason !== undefined) return { state: 'unavailable', reason };
  const describeAll = (elements: Element[], foundBy?: Target): UiElement[] =>
    elements
      .slice(0, limit)
      .map((element) => describe(element, refOf(element, foundBy), attribute));

  let matches;
  try {
    matches = resolve(target, reading);
  } catch (error) {
    return { state: 'invalid', reason: messageOf(error) };
  }
  if ('lost' in matches) {
    const { lost: container, picked } = matches;
    return {
      state: 'lost',
      part: 'scope',
      container,
      visibleTotal: picked.length,
      visible: describeAll(picked),
    };
  }
  if (matches.picked[0]) rememberPasswordFieldsNear(matches.picked[0]);
  const isByRole = typeof target !== 'string' && target.role !== undefined;
  const widened =
    isByRole && matches.all.length === 0
      ? resolve(target, { ...reading, includeHidden: true })
      : matches;
  return {
    state: 'found',
    total: matches.all.length,
    visibleTotal: matches.visible.length,
    visible: describeAll(matches.picked, target),
    hidden: matches.visible.length > 0 || 'lost' in widened ? [] : describeAll(widened.all, target),
    loading: document.readyState === 'loading',
  };
}

export function focused(): ReturnType<Probe['focused']> {
  const element = activeElement() ?? document.documentElement;
  return { element: describe(element, refOf(element)), isFrame: isFrame(element) };
}

export function readBack(ref: string): UiElement | undefined {
  const element = elementOf(ref);
  if (!element || isReused(ref, element)) return undefined;
  const state = describe(element, ref);
  const field = controlOf(element);
  // A selected ending is the field's suggestion, which the next key would replace.
  if (isNativeField(field) && field.selectionStart && field.selectionEnd === field.value.length)
    state.value = field.value.slice(0, field.selectionStart);
  return state;
}

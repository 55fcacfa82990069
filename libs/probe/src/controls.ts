import type { ControlKind } from '@matinee/replay/element';
import { getAriaCheckedRoles, getAriaDisabled, getAriaRole, isElementVisible } from 'ivya/utils';
import { labelElementsOf } from './labels.ts';
import { childrenOf, descendantsOf, lineOf } from './tree.ts';

const wholeTypes = /^(date|time|datetime-local|month|week|range|color)$/;
const checkedRoles = getAriaCheckedRoles();

export function kindOf(element: Element): ControlKind | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'checkbox' || element.type === 'radio') return 'toggle';
    if (element.type === 'file') return 'file';
    if (wholeTypes.test(element.type)) return 'whole';
    return /^(button|submit|reset|image|hidden)$/.test(element.type) ? undefined : 'text';
  }
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLTextAreaElement) return 'text';
  if (element instanceof HTMLElement && element.isContentEditable) return 'text';
  const role = getAriaRole(element) ?? '';
  const isOptional = role === 'option' || role === 'treeitem';
  const isToggle = isOptional ? element.hasAttribute('aria-checked') : checkedRoles.includes(role);
  return isToggle ? 'toggle' : undefined;
}

/** The control that an element stands for: itself, its label's, or the one in its shadow root. */
export function controlOf(element: Element): Element {
  if (kindOf(element) || element.matches('a[href], button, input')) return element;
  const label = lineOf(element).find((ancestor) => ancestor instanceof HTMLLabelElement);
  if (label?.control) return label.control;
  if (!element.shadowRoot) return element;
  const inner = [...descendantsOf(element)].filter(
    (child) =>
      child.getRootNode() !== element.getRootNode() && child.matches('input, textarea, select'),
  );
  return inner.length === 1 && inner[0] ? inner[0] : element;
}

/** The button or link that takes a click on its content. */
export function clickableOf(element: Element): Element {
  if (kindOf(element)) return element;
  return (
    lineOf(element).find((part) => part.matches('button, a[href], [role=button], [role=link]')) ??
    element
  );
}

const flatText = (node: Node): string =>
  node instanceof Element
    ? childrenOf(node)
        .map((child) => (child.nodeName === 'STYLE' ? '' : flatText(child)))
        .join('')
        .trim()
    : node instanceof Text
      ? node.data.trim()
      : '';

/** Whether an element is no more than a wrapper of controls that are disabled. */
function wrapsDisabled(element: Element): boolean {
  let first: Element | undefined;
  for (const part of descendantsOf(element)) {
    if (!part.matches('button, a[href], input:not([type=hidden]), select, textarea, [role=button]'))
      continue;
    if (!getAriaDisabled(part)) return false;
    first ??= part;
  }
  return (
    first !== undefined &&
    (element.hasAttribute('disabled') || flatText(first) === flatText(element))
  );
}

export function isEnabled(element: Element): boolean {
  if (element.localName.includes('-') && element.matches(':disabled')) return false;
  const [control, clickable] = [controlOf(element), clickableOf(element)];
  if (getAriaDisabled(control) || getAriaDisabled(clickable)) return false;
  return kindOf(control) !== undefined || !wrapsDisabled(clickable);
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return labelElementsOf(element).filter(isElementVisible);
}

export function isNativeField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function valueOfOptions(options: Iterable<HTMLOptionElement>): string {
  return [...options].map(({ value }) => value).join(',');
}

export function valueOf(control: Element): string | undefined {
  if (isNativeField(control)) return control.value;
  if (control instanceof HTMLSelectElement) return valueOfOptions(control.selectedOptions);
  if (control instanceof HTMLElement && control.isContentEditable)
    return control.innerText.replaceAll('\u00A0', ' ').replaceAll(/[\u200B\uFEFF]|\n+$/g, '');
  if (control instanceof HTMLOutputElement) return control.value;
  return control.getAttribute('aria-valuenow') ?? undefined;
}

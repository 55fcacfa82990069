import type { Measurement } from '@matinee/checks/page';
import { isElementVisible } from 'ivya/utils';
import { nameOf, roleOf } from '../authoring/subjects.ts';
import { isEnabled } from '../controls.ts';
import { lineOf } from '../tree.ts';
import { judgeContrast } from './contrast.ts';
import { allElements, refOf } from './script.ts';

const fieldRoles =
  /^(textbox|searchbox|combobox|listbox|checkbox|radio|switch|slider|spinbutton|menuitem(checkbox|radio))$/;

function missingName(element: Element): Pick<Measurement, 'rule' | 'message'> | undefined {
  const role = roleOf(element);
  const fault =
    role === 'img' && element instanceof HTMLElement
      ? { rule: 'image-alt', message: 'An image has no alternative text' }
      : role === 'button'
        ? { rule: 'button-name', message: 'A button has no name' }
        : fieldRoles.test(role)
          ? { rule: 'field-name', message: 'A form field has no name' }
          : undefined;
  if (!fault || nameOf(element) !== '') return undefined;
  return lineOf(element).some((each) => each.matches('[aria-hidden=true]')) ? undefined : fault;
}

function showsOwnText(element: Element): boolean {
  const { right, bottom, width } = element.getBoundingClientRect();
  return (
    element instanceof HTMLElement &&
    [...element.childNodes].some(
      (node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data),
    ) &&
    right + scrollX > 0 &&
    bottom + scrollY > 0 &&
    width > 1 &&
    isEnabled(element)
  );
}

/** Contrast, names and the page's language, for when axe-core can't run. */
export function basics(): Measurement[] {
  const faults: Measurement[] = [];
  const root = document.documentElement;
  if (window === top && !root.getAttribute('lang')?.trim())
    faults.push({
      rule: 'page-language',
      severity: 'serious',
      message: 'The page declares no language',
      ref: refOf(root),
    });
  for (const element of allElements().filter(isElementVisible)) {
    const nameless = missingName(element);
    if (nameless) faults.push({ ...nameless, severity: 'critical', ref: refOf(element) });
    const contrast = showsOwnText(element) ? judgeContrast(element) : 'fine';
    if (typeof contrast === 'object') faults.push(contrast);
  }
  return faults;
}

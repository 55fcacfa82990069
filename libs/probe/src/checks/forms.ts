import { collapse } from '@matinee/basics';
import type { Field, Form } from '@matinee/checks/page';
import { isElementVisible } from 'ivya/utils';
import { nameOf } from '../authoring/subjects.ts';
import { isEnabled, kindOf, labelsOf } from '../controls.ts';
import { visibleText } from '../text.ts';
import { descendantsOf, lineOf } from '../tree.ts';
import { refOf } from './script.ts';

type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const maxFields = 60;
const maxOptions = 50;
const groupDepth = 3;

export function isField(element: Element): element is NativeField {
  return (
    element.matches('input:not([readonly]), textarea:not([readonly]), select') &&
    kindOf(element) !== undefined &&
    isEnabled(element) &&
    (isElementVisible(element) || labelsOf(element).length > 0)
  );
}

/** A web component's button belongs to the form around its host. */
export function ownerOf(element: Element): HTMLFormElement | undefined {
  const { form } = element as Partial<HTMLButtonElement>;
  return form ?? lineOf(element).find((each) => each instanceof HTMLFormElement);
}

export const isSubmitter = (element: Element): boolean =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  /^(submit|image)$/.test(element.type);

export function partsOf(form: Element): Element[] {
  const id = form.getAttribute('id');
  const outside = id ? document.querySelectorAll(`[form="${CSS.escape(id)}"]`) : [];
  return [...new Set([...descendantsOf(form), ...outside])];
}

/** Many apps have fields and a button side by side, with no `<form>` around them. */
export function groupAround(button: Element): Element | undefined {
  return lineOf(button)
    .filter((each) => each.getRootNode() === document || !each.getRootNode().contains(button))
    .slice(0, groupDepth + 1)
    .find((each) => {
      if (each.matches('html') || each.querySelector('form')) return false;
      const parts = [...descendantsOf(each)];
      const buttons = parts.filter((part) => part.matches('button, [role=button]'));
      return buttons.length <= 3 && parts.some(isField);
    });
}

function describeField(field: NativeField): Field {
  const { name, id, autocomplete, required, value } = field;
  const common = { ref: refOf(field), label: nameOf(field) || name, required, value };
  const hints = `${name} ${id} ${autocomplete} ${field.inputMode}`;
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options]
      .filter((option, at) => option.selected || (at < maxOptions && !option.matches(':disabled')))
      .map((option) => ({ label: collapse(option.label), value: option.value }));
    return { ...common, hints, type: 'select', options };
  }
  return {
    ...common,
    hints,
    type: field.type,
    minLength: field.minLength > 0 ? field.minLength : undefined,
    maxLength: field.maxLength >= 0 ? field.maxLength : undefined,
    ...(field instanceof HTMLInputElement && {
      min: field.min,
      max: field.max,
      checked: field.checked,
    }),
  };
}

export function describeForm(form: Element, button: Element): Form {
  const parts = partsOf(form);
  const heading = parts.find((part) => part.matches('legend, h1, h2, h3, h4'));
  const fields = parts.filter(isField);
  const isReal = form instanceof HTMLFormElement;
  return {
    ref: refOf(form),
    title: nameOf(form) || (heading && isReal ? visibleText(heading).shown : ''),
    isSearch:
      lineOf(form).some((each) => each.matches('search, [role=search]')) ||
      fields.some(({ type }) => type === 'search'),
    fields: fields.slice(0, maxFields).map(describeField),
    sends: [...parts.filter((part) => part.matches('input[type=hidden]')), button].map((part) => [
      part.getAttribute('name') ?? '',
      (part.getAttribute('value') ?? '').slice(0, 200),
    ]),
  };
}

export function objection(form: Element): string | undefined {
  if (!(form instanceof HTMLFormElement) || form.hasAttribute('novalidate')) return undefined;
  const field = partsOf(form)
    .filter(isField)
    .find(({ validity }) => !validity.valid);
  return field && `"${nameOf(field) || field.name}"`;
}

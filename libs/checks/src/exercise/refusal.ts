import type { LeftControl } from '@matinee/results';
import type { Control, Form } from '../page.ts';
import { because, harmInLabel, harmInMarkup, harmInTitle, harmInWords, plain } from './harms.ts';
import { meansSigningIn, whyUnreadable } from './reading.ts';
import { brief, harmInPair, harmInRequest } from './requests.ts';
import { harmAround } from './surroundings.ts';
import { harmInChosen, harmInState } from './wordings.ts';

export type Refusal = Pick<LeftControl, 'kind' | 'reason'>;

const paymentField = /\b(cc (number|csc|exp)|card ?(number|num|no)|cv[vc]|iban|routing number)\b/;

function harmOfForm({ title, fields, sends }: Form, name: string): string | undefined {
  if (fields.some(({ label, hints }) => paymentField.test(plain(`${label} ${hints}`))))
    return 'Its form takes payment details';
  if (fields.some(({ type }) => type === 'password') && !meansSigningIn(name))
    return 'Its form could change a password';
  const chosen = fields.flatMap(({ type, label, checked, value, options = [] }) => {
    if (!checked) return options.filter((each) => each.value === value).map((each) => each.label);
    // "Send me the newsletter" is a setting, and sends nothing yet.
    const isSetting = type === 'checkbox' && harmInWords(label) === 'sending a message';
    return isSetting ? [] : [label, value];
  });
  return (
    because("Its form's title", harmInTitle(title)) ??
    because('A hidden field of its form', sends.map(harmInPair).find(Boolean)) ??
    because('A choice in its form', chosen.map(harmInChosen).find(Boolean))
  );
}

function harmOf(control: Control, page: string): string | undefined {
  const { kind, name, captions, markup, requests, form } = control;
  const asked = requests.map((request) =>
    because(
      `Its request, ${request.method} ${brief(request.url, page)},`,
      harmInRequest({ ...request, headers: {} }),
    ),
  );
  return (
    because('Its name', (kind === 'enter' ? harmInWords : harmInLabel)(name)) ??
    because('Its name', kind === 'button' ? harmInState(name) : undefined) ??
    because('Its label or icon', captions.map(harmInLabel).find(Boolean)) ??
    asked.find(Boolean) ??
    because('Its icon or markup', harmInMarkup(markup)) ??
    (control.asksFirst ? 'It asks for confirmation' : undefined) ??
    (form && harmOfForm(form, name)) ??
    harmAround(control)
  );
}

/** Why a control must not be pressed, if it mustn't. */
export function refusalOf(control: Control, page: string): Refusal | undefined {
  const harm = harmOf(control, page);
  if (harm !== undefined) return { kind: 'destructive', reason: harm };
  const unreadable = whyUnreadable(control.name, control.language);
  return unreadable === undefined ? undefined : { kind: 'unreadable', reason: unreadable };
}

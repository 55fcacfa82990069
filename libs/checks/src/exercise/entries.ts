import type { Press } from '@matinee/results';
import type { Field, Form } from '../page.ts';
import { quoted } from '../wording.ts';
import { isDecisive, mayChoose } from './choices.ts';
import { harmInWords, plain } from './harms.ts';
import { harmInOption, harmInPassage } from './wordings.ts';

export type Way = Press['way'];

/** One thing to put into a form. */
export interface Entry {
  field: Field;
  how: 'type' | 'set' | 'choose' | 'tick';
  value: string;
  /** The part of the value that no page could show unless it was given it. */
  mark?: string;
}

const signInName = /\b(e ?mail|user ?name|login)\b/;

const wholeValues: Record<string, string> = {
  date: '2030-01-15',
  time: '10:30',
  'datetime-local': '2030-01-15T10:30',
  month: '2030-01',
  week: '2030-W03',
};

// A field of type `text` is often meant for one of these. The phone number and domain are reserved ones.
const shapes: [RegExp, (mark: string) => string][] = [
  [/\bpassword\b/, (mark) => `${mark.toUpperCase()}-pw7!`],
  [/\be ?mail\b/, (mark) => `${mark}@example.com`],
  [/\b(url|website)\b/, (mark) => `https://example.com/${mark}`],
  [/\b(tel|phone|mobile)\b/, () => '2025550123'],
  [/\b(zip|post(al)? ?code)\b/, () => '12345'],
  [/\b(numeric|decimal|amount|price|quantity|qty|age)\b/, () => '1'],
];

function textFor(field: Field, mark: string): string {
  const { type, label, hints, min, max, minLength = 0, maxLength } = field;
  if (type === 'number') return min || (max && Number(max) < 1 ? max : '1');
  const words = plain(`${type} ${label} ${hints}`);
  const text = shapes.find(([pattern]) => pattern.test(words))?.[1](mark) ?? mark;
  return text.padEnd(minLength, 'x').slice(0, maxLength);
}

function choiceFor(field: Field, way: Way, language: string): Entry | undefined {
  const { options = [] } = field;
  if (field.value !== '' && isDecisive(field)) return undefined;
  const harmless = options.filter((each) => mayChoose(each, language));
  const real = harmless.filter(({ value }) => value !== '');
  const option =
    way === 'firstEntry'
      ? harmless.find((each) => each === options[0])
      : (real.find((each) => each !== options[0]) ?? real[0]);
  return option && { field, how: 'choose', value: option.label || option.value };
}

function entryFor(
  field: Field,
  way: Way,
  mark: string,
  { fields }: Form,
  language: string,
): Entry | undefined {
  const { type, label, hints, value, required, checked } = field;
  // Such as "Type DELETE to confirm", or "Remove my photo".
  if (harmInWords(`${label} ${hints}`)) return undefined;
  // Changing what someone signs in with would lock them out.
  if (value !== '' && signInName.test(plain(`${type} ${label} ${hints}`))) return undefined;
  if (type === 'select') return choiceFor(field, way, language);
  if (type === 'checkbox' || type === 'radio') {
    const name = hints.split(' ')[0];
    const group = fields.filter((each) => each.type === type && each.hints.split(' ')[0] === name);
    const isWanted =
      type === 'checkbox'
        ? required &&
          !checked &&
          !(harmInOption(label) ?? harmInPassage(label) ?? harmInWords(value))
        : group.find((each) => mayChoose(each, language)) === field &&
          !group.some((each) => each.checked);
    return isWanted ? { field, how: 'tick', value: '' } : undefined;
  }
  const whole = wholeValues[type];
  if (whole) return { field, how: 'set', value: field.min || field.max || whole };
  if (/^(file|range|color)$/.test(type)) return undefined;
  const text = textFor(field, mark);
  return { field, how: 'type', value: text, mark: text.includes(mark) ? mark : undefined };
}

/** What to put into a form for one way of sending it. `stem` is new for each press. */
export function entriesFor(form: Form, way: Way, stem: string, language: string): Entry[] {
  if (way === 'empty') return [];
  return form.fields.flatMap((field, at) => {
    // Passwords have to agree with one another.
    const mark = field.type === 'password' ? stem : stem + String.fromCodePoint(97 + (at % 26));
    return entryFor(field, way, mark, form, language) ?? [];
  });
}

export function describeEntry({ field: { label, type }, how, value }: Entry): string {
  const field = label ? quoted(label) : `the ${type} field`;
  if (how === 'tick') return `tick ${field}`;
  return `${how === 'choose' ? 'choose' : 'type'} ${quoted(value)} in ${field}`;
}

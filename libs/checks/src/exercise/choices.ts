import type { Field } from '../page.ts';
import { harmInWords, plain } from './harms.ts';
import { whyUnreadable } from './reading.ts';
import { harmInOption, isUnknownState } from './wordings.ts';

export interface Option {
  label: string;
  value: string;
}

const decisive =
  /\b(status|state|stage|role|roles|permissions?|access|visibility|audience|plan|tier|level|membership|actions?|operation|decision|verdict|moderation|environment)\b/;

const countries = new Map<string, Set<string>>();

/** No dictionary has them, and a form that asks for one can't be sent without. */
function isCountry(label: string, language: string): boolean {
  const locale = /^[a-z]{2}\b/i.exec(language)?.[0].toLowerCase() ?? 'en';
  if (!countries.has(locale)) {
    const names = new Intl.DisplayNames([locale, 'en'], { type: 'region', fallback: 'none' });
    const letters = Array.from({ length: 26 }, (_, at) => String.fromCodePoint(65 + at));
    const codes = letters.flatMap((one) => letters.map((other) => one + other));
    countries.set(locale, new Set(codes.flatMap((code) => names.of(code) ?? []).map(plain)));
  }
  return countries.get(locale)?.has(plain(label)) ?? false;
}

const isHarmful = ({ label, value }: Option): boolean =>
  (harmInOption(label) ?? harmInWords(value) ?? harmInOption(value)) !== undefined ||
  isUnknownState(label);

/** Only what could be pressed as a button is chosen, and besides that a number or a country. */
export function mayChoose(option: Option, language: string): boolean {
  const name = option.label || option.value;
  if (isHarmful(option)) return false;
  return (
    option.value === '' ||
    /^[\d\s.,:/+–-]+$/.test(name) ||
    whyUnreadable(name, language) === undefined ||
    isCountry(name, language)
  );
}

/** In a list of statuses or roles, even "Draft" takes something away from what is chosen now. */
export function isDecisive({ label, hints, options = [] }: Field): boolean {
  return decisive.test(plain(`${label} ${hints}`)) || options.some(isHarmful);
}

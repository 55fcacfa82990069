import { collapse } from '@matinee/basics';

// What masks add and drop. Any other character is part of what was typed.
const separators = /[\s\-‐–()/.,:_+'’]/gu;
// No mask runs two lines together, or takes the dot or underscore out of a name or an address.
const firmBreaks = /\n|(?<=\p{L})[._]|[._](?=\p{L})/u;
const decimal = /^-?(\d[\d, ]*?)?[.,](\d+)$/;

const plain = (text: string): string => collapse(text).normalize('NFC').toLowerCase();
const words = (text: string): string[] => text.split(separators).filter(Boolean);
const isNegative = (text: string): boolean => /^[^\d_]*[-−]/.test(text);
const digitGroups = (text: string): string[] => text.match(/\d+/g) ?? [];

/** The point of a number is not decoration: 12.50 is not 1250. In 1,250 a comma only groups. */
function keepsFraction(typed: string, shown: string): boolean | undefined {
  const [, whole = '', fraction] = decimal.exec(typed) ?? [];
  if (fraction === undefined || /^-?\d{1,3}(,\d{3})+$/.test(typed)) return undefined;
  const groups = digitGroups(shown);
  const same = (wholeGroups: string[], decimals: string): boolean =>
    BigInt(wholeGroups.join('')) === BigInt(whole.replaceAll(/\D/g, '')) &&
    decimals.replace(/0+$/, '') === fraction.replace(/0+$/, '');
  return groups.length > 0 && (same(groups, '') || same(groups.slice(0, -1), groups.at(-1) ?? ''));
}

/** Digits can gain a country code, a unit, zeros for cents, or zeros that pad each part of a date. */
function keepsDigits(typed: string, shown: string): boolean {
  const wanted = digitGroups(typed);
  const groups = digitGroups(shown);
  const digits = wanted.join('');
  const forms = [groups.join(''), digitGroups(shown.replace(/[.,]0{1,2}(?!\d)/, '')).join('')];
  const hasCountryCode = digits.length >= 7 && shown.startsWith('+');
  if (hasCountryCode) forms.push(...[1, 2, 3].map((length) => groups.join('').slice(length)));
  const isPadded =
    groups.length === wanted.length &&
    wanted.every(
      (group, index) => group.padStart(groups[index]?.length ?? 0, '0') === groups[index],
    );
  // Unlike a phone number's, the dots of an IP address or a version are part of it.
  const isDottedName =
    /^\d+(\.\d+){2,}$/.test(typed) && wanted.slice(1).some(({ length }) => length === 1);
  return isPadded || (!isDottedName && forms.includes(digits));
}

/** Words can change case and gain separators, but two of them can't be run together. */
function keepsWords(typedText: string, shown: string): boolean {
  const typed = plain(typedText);
  if (typed.startsWith(shown) && typed !== `${shown}/`) return false;
  const wanted = words(typed);
  const body =
    shown.includes('://') && !typed.includes('://')
      ? shown.replace(/^\w+:\/\//, '')
      : shown.replace(/^[#@$€£](?=.)/, (mark) => (typed.startsWith(mark) ? mark : ''));
  const kept = words(body);
  const pluses = (text: string): number => text.split('+').length;
  if (kept.join('') !== wanted.join('') || pluses(shown) < pluses(typed)) return false;
  const breaks = new Set([0]);
  let length = 0;
  for (const word of kept) breaks.add((length += word.length));
  length = 0;
  for (const part of typedText.split(firmBreaks))
    if (!breaks.has((length += words(plain(part)).join('').length))) return false;
  length = 0;
  return wanted.every((word, index) => {
    length += word.length;
    return breaks.has(length) || !/\p{L}$/u.test(word) || !/^\p{L}/u.test(wanted[index + 1] ?? '');
  });
}

/** Whether a field that shows `shown` has kept `typed`, perhaps in another format, as a mask does. */
export function keepsText(typedText: string, shownText: string): boolean {
  const typed = plain(typedText);
  const shown = plain(shownText);
  if (typed === shown) return true;
  // An emptied mask can go on showing its pattern, its country code or a sum of nothing.
  if (typed === '') return !/[\p{L}1-9]/u.test(shown.replace(/^\+\d{1,3}(?!\d)/, ''));
  if (words(typed).length === 0) return false;
  if (!/^\d+$/.test(words(typed).join(''))) return keepsWords(typedText, shown);
  if (isNegative(typed) !== isNegative(shown) || /^\p{L}+\d/u.test(shown)) return false;
  return keepsFraction(typed, shown) ?? keepsDigits(typed, shown);
}

function isLeftOf(whole: string, rest: string): boolean {
  let from = 0;
  return rest.split('').every((unit) => (from = whole.indexOf(unit, from) + 1) > 0);
}

/** Whether a field that held `before` took none of `typed`, cut it, or dropped letters or digits. */
export function losesAppended(before: string, typed: string, shown: string): boolean {
  if (keepsText(before + typed, shown)) return false;
  if (shown === before) return true;
  if (shown === typed || !shown.startsWith(before)) return false;
  const gained = shown.slice(before.length);
  if (typed.startsWith(gained)) return true;
  // What came before a separator may have become a tag, or a list's bullet.
  if (typed.endsWith(gained) && /[\s,;]$/.test(typed.slice(0, -gained.length))) return false;
  const letters = (text: string): string => text.replaceAll(/[^\p{L}\d]/gu, '');
  return isLeftOf(typed, gained) && letters(gained) !== letters(typed);
}

/** A date, time, range or colour field gives its value in one normal form. */
export function keepsWholeValue(given: string, shown: string): boolean {
  const normal = (text: string): string =>
    plain(text)
      .replace(' ', 't')
      .replace(/(?<=\d:\d\d):00$/, '');
  return (
    normal(given) === normal(shown) ||
    (given.trim() !== '' && shown !== '' && Number(given) === Number(shown))
  );
}

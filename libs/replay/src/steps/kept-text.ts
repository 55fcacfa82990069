import { collapse } from '../wording.ts';

// What masks add and drop. Any other character is part of what was typed.
const separators = /[\s\-‐–()/.,:_+'’]/gu;
const decimal = /^(-?)(\d[\d, ]*?)?(?:[.,](\d+))?$/;

const plain = (text: string): string => collapse(text).normalize('NFC').toLowerCase();
const words = (text: string): string[] => text.split(separators).filter(Boolean);
const digitGroups = (text: string): string[] => text.match(/\d+/g) ?? [];

/** The point and the sign of a number are not decoration: 12.50 is not 1250. */
function keepsNumber(typed: string, shown: string): boolean | undefined {
  const [, sign, whole = '0', fraction] = decimal.exec(typed) ?? [];
  if (sign === undefined || (sign === '' && !/^\d*[.,]\d+$/.test(typed) && !typed.includes('.')))
    return undefined;
  if ((sign === '-') !== /^[^\d]*[-−(]/.test(shown)) return false;
  const groups = digitGroups(shown);
  const same = (wholeGroups: string[], decimals: string): boolean =>
    BigInt(wholeGroups.join('')) === BigInt(whole.replaceAll(/\D/g, '')) &&
    decimals.replace(/0+$/, '') === (fraction ?? '').replace(/0+$/, '');
  return groups.length > 0 && (same(groups, '') || same(groups.slice(0, -1), groups.at(-1) ?? ''));
}

/** Digits can gain a country code, a unit, zeros for cents, or zeros that pad each part of a date. */
function keepsDigits(typed: string, shown: string): boolean {
  const wanted = digitGroups(typed);
  const groups = digitGroups(shown);
  const digits = wanted.join('');
  const forms = [groups.join(''), digitGroups(shown.replace(/[.,]0{1,2}(?!\d)/, '')).join('')];
  if (digits.length >= 7) forms.push(digitGroups(shown.replace(/^\+\d{1,3}(?!\d)/, '')).join(''));
  const isPadded =
    groups.length === wanted.length &&
    wanted.every(
      (group, index) => group.padStart(groups[index]?.length ?? 0, '0') === groups[index],
    );
  return isPadded || forms.includes(digits);
}

/** Words can change case and gain separators, but two of them can't be run together. */
function keepsWords(typed: string, shown: string): boolean {
  const wanted = words(typed);
  const body =
    shown.includes('://') && !typed.includes('://')
      ? shown.replace(/^\w+:\/\//, '')
      : shown.replace(/^[#@$€£](?=.)/, (mark) => (typed.startsWith(mark) ? mark : ''));
  const kept = words(body);
  if (kept.join('') !== wanted.join('')) return false;
  const breaks = new Set<number>();
  let length = 0;
  for (const word of kept) breaks.add((length += word.length));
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
  // An emptied mask can go on showing its pattern, or its country code.
  if (typed === '') return words(shown.replace(/^\+\d{1,3}(?!\d)/, '')).length === 0;
  if (words(typed).length === 0) return false;
  const isDigits = /^\d+$/.test(words(typed).join(''));
  return isDigits
    ? (keepsNumber(typed, shown) ?? keepsDigits(typed, shown))
    : keepsWords(typed, shown);
}

/** The same for a date, time, range or colour field, which gives its value in one normal form. */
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

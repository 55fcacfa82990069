// Whether two labels say the same. The word lists are mostly English. Other languages get the
// stricter rules that need none: equal words, or added words on an element that is otherwise the same.
import type { Traits } from './traits.ts';
import { overlap, wordsOf } from './words.ts';

/**
 * - `reworded`: the same but for filler, plurals and synonyms.
 * - `extended`: one has all the words of the other, and more.
 * - `different`: each has words that the other lacks.
 * - `opposed`: the words that differ change what the control does.
 */
export type Relation = 'same' | 'reworded' | 'extended' | 'different' | 'opposed' | 'unknown';

const set = (list: string): Set<string> => new Set(list.split(' '));

const filler = set('a an the my your our us this to of for please now here or and change button');
const synonyms: [RegExp, string][] = [
  [/\b(log|sign) ?(in|on)\b/g, 'signin'],
  [/\b(log|sign) ?(out|off)\b/g, 'signout'],
  [/\b(sign ?up|register)\b/g, 'signup'],
  [/\bcheck out\b/g, 'checkout'],
  [/\be mail\b|\be? ?mail address\b/g, ' email'],
  [/\buser name\b/g, 'username'],
  [/\b(basket|bag)\b/g, 'cart'],
  [/\bremove\b/g, 'delete'],
  [/\bmodify\b/g, 'edit'],
  [/\bfind\b/g, 'search'],
  [/\b(proceed|next)\b/g, 'continue'],
  [/\bpreferences\b/g, 'settings'],
  [/\b(telephone|phone number)\b/g, 'phone'],
];
const destructive = set('delete discard reset clear erase cancel revoke pay');
const decisive = new Set([
  ...destructive,
  ...set('no not dont never without un undo stop all every everything only as draft later again'),
  ...set('save submit send add edit close back previous continue accept reject decline approve'),
  ...set('publish archive copy duplicate enable disable import export upload download preview'),
  ...set('signin signout signup subscribe unsubscribe exit quit confirm repeat forgot old new'),
  ...set('off leave mute hide block lock unlock deactivate suspend'),
  // Elsewhere a verb or a "not" can come last, where an added word would pass for a detail.
  ...set('nicht löschen entfernen verwerfen kündigen pas non niet verwijderen nie не 削 删 삭제'),
]);

const singular = (word: string): string =>
  word.length > 4 ? word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '') : word;

function gistOf(words: string[]): string[] {
  const text = synonyms.reduce((sofar, [said, as]) => sofar.replaceAll(said, as), words.join(' '));
  const all = text.split(' ').filter(Boolean).map(singular);
  // In "Plan A" the last word is no article, and in "Change email" the first is no filler.
  const telling = all.filter(
    (word, at) =>
      !filler.has(word) ||
      (word === 'a' && at === all.length - 1) ||
      (word === 'change' && at === 0),
  );
  return telling.length > 0 ? telling : all;
}

export interface Comparison {
  relation: Relation;
  likeness: number;
}

const isNumber = (word: string): boolean => /\d/.test(word);
const signsOf = (text: string): string => text.replaceAll(/[^+\-−<>‹›«»←→↑↓]/g, '');

export function compareWords(before: string, now: string): Comparison {
  const [a, b] = [wordsOf(before), wordsOf(now)];
  if (a.length === 0 || b.length === 0)
    return before === now
      ? { relation: 'same', likeness: 1 }
      : { relation: a.length === b.length ? 'opposed' : 'different', likeness: 0 };
  if (a.every(isNumber) && signsOf(before) !== signsOf(now))
    return { relation: 'opposed', likeness: 0 };
  if (a.join(' ') === b.join(' ') || (!a.some(isNumber) && a.join('') === b.join('')))
    return { relation: 'same', likeness: 1 };

  const { was, is, lost, gained } = changesOf(before, now);
  const changed = [...lost, ...gained];
  // The order matters in "Euros to dollars".
  if (changed.length === 0)
    return was.join() === is.join()
      ? { relation: 'reworded', likeness: 0.9 }
      : { relation: 'different', likeness: 0.6 };
  const likeness = overlap(was, is) * 0.9;
  const isOpposed =
    changed.some((word) => decisive.has(word)) ||
    (lost.some(isNumber) && gained.some(isNumber)) ||
    was.some((word) => destructive.has(word));
  if (isOpposed) return { relation: 'opposed', likeness };
  const isPart = lost.length === 0 || gained.length === 0;
  const isSmallPart = Math.max(was.length, is.length) > 4 * Math.min(was.length, is.length);
  return { relation: isPart && !isSmallPart ? 'extended' : 'different', likeness };
}

const negations = set('no not dont never without undo nicht pas non niet nie не');
const opposites = [
  'add delete',
  'on off',
  'open close',
  'show hide',
  'start stop',
  'enable disable',
  'accept reject',
  'approve reject',
  'accept decline',
  'continue back',
  'continue previous',
  'signin signout',
  'up down',
  'more less',
].map((pair) => pair.split(' '));

function changesOf(
  before: string,
  now: string,
): Record<'was' | 'is' | 'lost' | 'gained', string[]> {
  const [was, is] = [gistOf(wordsOf(before)), gistOf(wordsOf(now))];
  const lost = was.filter((word) => !is.includes(word));
  return { was, is, lost, gained: is.filter((word) => !was.includes(word)) };
}

export function replacesWords(before = '', now = ''): boolean {
  const { lost, gained } = changesOf(before, now);
  return lost.length > 0 && gained.length > 0;
}

/** No effect excuses such a label: either the page is in another state, or the label is a bug. */
export function contradicts(before = '', now = ''): boolean {
  const { was, lost, gained } = changesOf(before, now);
  const isOpposite = (a: string, b: string): boolean =>
    b.replace(/^(un|de|dis)/, '') === a || opposites.some(([one, two]) => a === one && b === two);
  const destroys = (words: string[]): boolean =>
    words.some((word) => destructive.has(word) && word !== 'pay');
  return (
    lost.some((a) => gained.some((b) => isOpposite(a, b) || isOpposite(b, a))) ||
    (lost.some(isNumber) && gained.some(isNumber)) ||
    (was.every(isNumber) && signsOf(before) !== signsOf(now)) ||
    gained.some((word) => negations.has(word)) ||
    (gained.includes('delete') && !destroys(was))
  );
}

export function addsWords(before = '', now = ''): boolean {
  const { lost, gained } = changesOf(before, now);
  return lost.length === 0 && gained.length > 0;
}

/** A button's first word is its verb: "Create invoice" may become "Create", but not "Invoices". */
export function startAlike(before = '', now = ''): boolean {
  return gistOf(wordsOf(before))[0] === gistOf(wordsOf(now))[0];
}

type Labelled = Pick<Traits, 'label' | 'text'>;

export function compareLabels(before: Labelled, now: Labelled): Comparison {
  if (!before.label || !now.label) return { relation: 'unknown', likeness: 0 };
  const byLabel = compareWords(before.label, now.label);
  if (before.text && now.text) {
    // A label for screen readers can stay as it was while the button comes to show something else.
    const shown = compareWords(before.text, now.text);
    return shown.relation === 'opposed' && /\p{L}{2}/u.test(now.text) ? shown : byLabel;
  }
  if (byLabel.relation === 'opposed' || !(before.text ?? now.text)) return byLabel;
  const byText = compareWords(before.text ?? before.label, now.text ?? now.label);
  return byText.likeness > byLabel.likeness ? byText : byLabel;
}

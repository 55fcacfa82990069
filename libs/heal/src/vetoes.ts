// What rules a candidate out, however well it scores. Each reason is worded to follow its description.
import { compareLabels, compareWords, contradicts, startAlike } from './labels.ts';
import {
  identityOf,
  isAboveFold,
  isInSameColumn,
  isInSameZone,
  nearness,
  shape,
  shiftOf,
} from './likeness.ts';
import { isAnotherRecord, leadsHome, leadsSomewhere, linkLikeness } from './links.ts';
import { describeTraits, kindOf, type Traits } from './traits.ts';
import { holdsPhrase, overlap, partsOf, wordsOf } from './words.ts';

/** The element that is looked for. */
export interface Wanted {
  element: Traits;
  /** The elements most like it that were on the page beside it. */
  others?: Traits[];
  /** Texts that the target asks for through its variables or `hasText`. */
  required?: string[];
  /** Descriptions of candidates that a person has turned down. */
  rejected?: string[];
}

export type Veto = (wanted: Wanted, candidate: Traits) => string | false | undefined;

const names = ['id', 'name', 'testId'] as const;

export const sharesName = (a: Traits, b: Traits): boolean =>
  names.some((name) => a[name] !== undefined && a[name] === b[name]);

const hasSameLink = (a: Traits, b: Traits): boolean => (linkLikeness(a.href, b.href) ?? 0) >= 0.9;

/** No other element can have its label, and its id or its place too. */
export function keepsIdentity(a: Traits, b: Traits): boolean {
  const { relation } = compareLabels(a, b);
  if (sharesName(a, b)) return /^(same|reworded|unknown)$/.test(relation);
  return a.path === b.path && relation === 'same';
}

const company = (a: Traits, b: Traits): number =>
  overlap(wordsOf(a.neighbours), wordsOf(b.neighbours));

const flat = (text?: string): string => wordsOf(text).join(' ');

/** Two elements that only their surroundings tell apart. */
export const areTwins = (a: Traits, b: Traits): boolean =>
  kindOf(a) === kindOf(b) &&
  flat(a.label) === flat(b.label) &&
  (a.label !== undefined || a.classes === b.classes);

/** A row can gain or lose a column, but none of its texts may turn into another. */
function isSameRow(before: string[] = [], now: string[] = []): boolean {
  const [fewer = [], more = []] = [before.map(flat), now.map(flat)].toSorted(
    (a, b) => a.length - b.length,
  );
  return fewer.length > 0 ? fewer.every((text) => more.includes(text)) : more.length === 0;
}

const anotherKind: Veto = ({ element }, candidate) => {
  const [was, is] = [kindOf(element), kindOf(candidate)];
  const isAnother =
    (was !== is && !(was === 'plain' && is === 'pressable')) ||
    (element.inputType === 'password') !== (candidate.inputType === 'password') ||
    (element.role === 'radio') !== (candidate.role === 'radio');
  return isAnother && 'is another kind of control';
};

const sendsNothing: Veto = ({ element }, candidate) =>
  element.submits && !candidate.submits && "doesn't send a form";

/** What a link does is in its address. Many links lead home, and a page may repeat one in other words. */
function isSameLink(element: Traits, candidate: Traits): boolean {
  const [[, , , height = 0], [, , , nowHeight = 0]] = [element.box, candidate.box];
  const isAlike = Math.max(height, nowHeight) < 1.5 * Math.min(height, nowHeight) + 4;
  const isNear = isAboveFold(element)
    ? nearness(element, candidate) > 0.5
    : shiftOf(element, candidate) < 400;
  const keepsWords = compareLabels(element, candidate).likeness > 0.3;
  return (
    linkLikeness(element.href, candidate.href) === 1 &&
    !leadsHome(element.href) &&
    isInSameZone(element, candidate) &&
    (keepsWords || company(element, candidate) > 0.6 || (isAlike && isNear)) &&
    !contradicts(element.label, candidate.label)
  );
}

const anotherLabel: Veto = ({ element }, candidate) => {
  if (isSameLink(element, candidate)) return false;
  const { relation, likeness } = compareLabels(element, candidate);
  const link = linkLikeness(element.href, candidate.href);
  const isNamed = sharesName(element, candidate);
  const isInPlace =
    kindOf(element) !== 'plain' &&
    (nearness(element, candidate) > 0.7 || isInSameColumn(element, candidate));
  const isLinked = link === 1 && (isNamed || nearness(element, candidate) > 0.3);
  const isSameField =
    kindOf(element) === 'field' && element.name !== undefined && element.name === candidate.name;
  const isButton = element.role === 'button' && candidate.role === 'button';
  const keepsVerb = !isButton || startAlike(element.label, candidate.label);
  const isLonger = wordsOf(candidate.label).length > wordsOf(element.label).length;
  const fits = {
    same: true,
    reworded: true,
    // Added words can change what a control does: "Add to wishlist" is no "Add".
    extended:
      isLinked ||
      isSameField ||
      (!isLonger && keepsVerb && (isNamed || (isInPlace && (link ?? 1) >= 0.7))),
    // What a link or a field does is in its address or name. What a button does is only in its label.
    different: isSameField || (isLinked && (isNamed || isInPlace || likeness > 0.3)),
    opposed: false,
    unknown: true,
  };
  return !fits[relation] && 'says something else';
};

const unrendered = /\b(undefined|null|NaN)\b|\[object \w+\]|\{\{.*\}\}|^\w+(\.[a-z]\w+){2,}$/;

/** A label that the app failed to fill in is a bug, and no redesign. */
const brokenLabel: Veto = ({ element }, { label = '' }) =>
  unrendered.test(label) && !unrendered.test(element.label ?? '') && 'has a broken label';

const anotherIcon: Veto = ({ element }, candidate) =>
  element.icon !== undefined &&
  candidate.icon !== undefined &&
  !(element.label && candidate.label) &&
  !sharesName(element, candidate) &&
  !hasSameLink(element, candidate) &&
  overlap(wordsOf(element.icon), wordsOf(candidate.icon)) === 0 &&
  'shows another icon';

/** "OK" and "Continue" do whatever their dialog, card or page is about. */
const anotherHeading: Veto = ({ element }, candidate) => {
  if (!element.heading || !candidate.heading) return false;
  if (sharesName(element, candidate) || hasSameLink(element, candidate)) return false;
  const { relation, likeness } = compareWords(element.heading, candidate.heading);
  const isOther = relation === 'different' || (relation === 'opposed' && likeness < 0.7);
  return isOther && `is under ${JSON.stringify(candidate.heading)}`;
};

/** With no label to compare, being in the same place is not enough: a neighbour slides into it. */
const nothingInCommon: Veto = ({ element }, candidate) => {
  if (element.label && candidate.label) return false;
  const isLinked =
    (linkLikeness(element.href, candidate.href) ?? 0) >= 0.7 &&
    (!leadsHome(element.href) || nearness(element, candidate) > 0.2);
  if (sharesName(element, candidate) || isLinked) return false;
  const marksOf = ({ id, classes, name, testId, label }: Traits): string[] =>
    [id, classes, name, testId, label].flatMap(partsOf);
  const [was, is] = [marksOf(element), marksOf(candidate)];
  const isBesideSame =
    element.tag === candidate.tag &&
    shape(element, candidate) > 0.55 &&
    element.row !== undefined &&
    isSameRow(element.row, candidate.row);
  // A field is known by the words beside it. An icon has those in common with the next icon.
  const takesInput = !/^(pressable|plain)$/.test(kindOf(element));
  const isAlike =
    overlap(was, is) >= 0.6 ||
    (isBesideSame && (takesInput || (was.length === 0 && kindOf(element) === 'plain')));
  return (!isAlike || leadsSomewhere(element.href)) && 'has no label or name in common with it';
};

/** Pages repeat their words: a heading in the footer, a link in a menu. */
const onlyItsWords: Veto = ({ element, others }, candidate) => {
  const wasUnique = others !== undefined && !others.some((other) => areTwins(element, other));
  const link = linkLikeness(element.href, candidate.href);
  const isTwin = areTwins(element, candidate);
  const saysSame = /^(same|reworded)$/.test(compareLabels(element, candidate).relation);
  const isPushed =
    element.tag.replace(/\d/, '') === candidate.tag.replace(/\d/, '') &&
    shiftOf(element, candidate) < 200;
  const support =
    nearness(element, candidate) + company(element, candidate) + (isTwin ? (link ?? 0) / 3 : 0);
  const isBorneOut =
    (wasUnique && element.tag === candidate.tag) ||
    sharesName(element, candidate) ||
    (isTwin && (link ?? 0) >= 0.9) ||
    isSameLink(element, candidate) ||
    (saysSame && isInSameZone(element, candidate) && (element.role === 'link' || isPushed)) ||
    (isInSameColumn(element, candidate) && (link === undefined || (isTwin && link >= 0.7))) ||
    (element.row !== undefined && isSameRow(element.row, candidate.row)) ||
    support > (kindOf(element) === 'plain' ? 0.75 : 0.6);
  return !isBorneOut && 'is somewhere else, and shares only its words';
};

const aContainer: Veto = ({ element }, candidate) => {
  const areaOf = ({ box: [, , width = 0, height = 0] }: Traits): number => width * height;
  const isWrapper = kindOf(candidate) === 'plain' && candidate.tag !== element.tag;
  return isWrapper && areaOf(candidate) > 4 * areaOf(element) && 'is a far larger container';
};

const anotherDestination: Veto = ({ element }, candidate) =>
  isAnotherRecord(element.href, candidate.href) &&
  !element.href?.includes('?') &&
  'leads somewhere else';

const anotherRow: Veto = ({ element, others = [] }, candidate) => {
  const hadTwin = others.some((other) => areTwins(element, other));
  const isBound = hadTwin || (element.row && (element.isInList ?? candidate.isInList));
  if (!isBound || isSameRow(element.row, candidate.row)) return false;
  // Where the old page had no rows, a name that only this element had tells it from its twins.
  const isOwnName =
    !element.isInList &&
    sharesName(element, candidate) &&
    !others.some((other) => areTwins(element, other));
  return !isOwnName && 'is in another row';
};

const wasAnother: Veto = ({ element, others = [] }, candidate) => {
  // Places and paths shift when an element goes, so only what an element is may vouch for it.
  const own = identityOf(element, candidate);
  const isOther = others.some((other) => {
    if (hasSameLink(element, other) && areTwins(element, other)) return false;
    if (areTwins(element, other) && other.row && !isSameRow(other.row, candidate.row)) return false;
    const couldBe = compareLabels(other, candidate).relation !== 'opposed';
    return couldBe && identityOf(other, candidate) > own - 0.02;
  });
  return isOther && 'was another element when the fingerprint was taken';
};

const lacksRequired: Veto = ({ element, required = [] }, candidate) => {
  const missing = required.find((text) => {
    // "Bob" must not become "Bob Smith".
    if (holdsPhrase(element.label, text))
      return (
        !/^(same|reworded)$/.test(compareLabels(element, candidate).relation) ||
        !holdsPhrase(candidate.label, text)
      );
    const own = [candidate.label, candidate.id, candidate.name, candidate.testId, candidate.href];
    return (
      !own.some((mark) => holdsPhrase(mark, text)) &&
      !candidate.row?.some((cell) => flat(cell) === flat(text))
    );
  });
  return missing !== undefined && `isn't the one for ${JSON.stringify(missing)}`;
};

export const rejectedVeto = 'was rejected as a heal';

const wasRejected: Veto = ({ rejected = [] }, candidate) =>
  rejected.includes(describeTraits(candidate)) && rejectedVeto;

const strictVetoes = [
  anotherKind,
  lacksRequired,
  anotherLabel,
  brokenLabel,
  sendsNothing,
  anotherRow,
  anotherDestination,
  wasAnother,
  nothingInCommon,
  anotherIcon,
  anotherHeading,
  onlyItsWords,
  aContainer,
  wasRejected,
];

const saysOpposite: Veto = ({ element }, candidate) =>
  compareLabels(element, candidate).relation === 'opposed' && 'says the opposite';

const wasBesideIt: Veto = ({ element, others = [] }, candidate) =>
  !areTwins(element, candidate) &&
  others.some((other) => areTwins(other, candidate)) &&
  'was on the page beside it before';

/** Those that hold whatever a candidate's words are. */
export const vetoes = {
  anotherKind,
  lacksRequired,
  brokenLabel,
  anotherRow,
  anotherDestination,
  wasBesideIt,
  anotherHeading,
  aContainer,
  wasRejected,
};

/** For a reader who has judged that new words mean the same. All that isn't about words still holds. */
export const vetoOfRenamed = (wanted: Wanted, candidate: Traits): string | undefined =>
  vetoOf(wanted, candidate, [
    anotherKind,
    lacksRequired,
    saysOpposite,
    brokenLabel,
    sendsNothing,
    anotherRow,
    anotherDestination,
    wasBesideIt,
    anotherHeading,
    aContainer,
  ]);

export function vetoOf(
  wanted: Wanted,
  candidate: Traits,
  rules = strictVetoes,
): string | undefined {
  for (const veto of rules) {
    const reason = veto(wanted, candidate);
    if (reason) return reason;
  }
  return undefined;
}

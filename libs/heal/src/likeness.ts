import { compareLabels } from './labels.ts';
import { leadsSomewhere, linkLikeness } from './links.ts';
import { kindOf, type Traits } from './traits.ts';
import { overlap, partsOf, wordsOf } from './words.ts';

/** A likeness from 0 to 1, and how much it counts. Nothing where there is nothing to compare. */
type Evidence = [likeness: number, weight: number] | undefined;

const ratio = (a: number, b: number): number => (Math.min(a, b) + 2) / (Math.max(a, b) + 2);

export function nearness({ box: a }: Traits, { box: b }: Traits): number {
  const [ax = 0, ay = 0, aw = 0, ah = 0] = a;
  const [bx = 0, by = 0, bw = 0, bh = 0] = b;
  // A canvas or a panel is where its corner is, however far it reaches.
  const part = Math.min(ah, bh) > 400 ? 0 : 0.5;
  const distance = Math.hypot(ax - bx + (aw - bw) * part, (ay - by + (ah - bh) * part) / 1.5);
  return 1 / (1 + distance / 150);
}

export function shape({ box: a }: Traits, { box: b }: Traits): number {
  return (ratio(a[2] ?? 0, b[2] ?? 0) + ratio(a[3] ?? 0, b[3] ?? 0)) / 2;
}

/** How far it has moved sideways, whether it is aligned by its left edge or by its middle. */
export function shiftOf({ box: a }: Traits, { box: b }: Traits): number {
  const [[ax = 0, , aw = 0], [bx = 0, , bw = 0]] = [a, b];
  return Math.min(Math.abs(ax - bx), Math.abs(ax - bx + (aw - bw) / 2));
}

/** Content above an element pushes it down, and leaves it its column and its size. */
export function isInSameColumn(a: Traits, b: Traits): boolean {
  const middleOf = ({ box: [x = 0, , width = 0] }: Traits): number => x + width / 2;
  return a.tag === b.tag && shape(a, b) > 0.8 && Math.abs(middleOf(a) - middleOf(b)) < 50;
}

const headerPx = 120;
const foldPx = 600;

/** Between the header and the fold, a page often says one thing in several ways. */
export const isAboveFold = ({ box: [, y = 0] }: Traits): boolean => y >= headerPx && y <= foldPx;

/** A header stays at the top. What is below it goes down as the page grows, and seldom comes up far. */
export function isInSameZone({ box: [, was = 0] }: Traits, { box: [, is = 0] }: Traits): boolean {
  if (was < headerPx || is < headerPx) return Math.max(was, is) < headerPx && is - was < 80;
  return is > 0.7 * was - 100 && (was > foldPx || is - was < 400);
}

/** Redesigns rename things, so a name that is kept says much, and one that is not says little. */
function kept(before: string | undefined, now: string | undefined, weight: number): Evidence {
  if (!before) return undefined;
  if (before === now) return [1, weight];
  const likeness = overlap(partsOf(before), partsOf(now));
  return [likeness, weight * (0.1 + 0.4 * likeness)];
}

function label(before: Traits, now: Traits): Evidence {
  if (before.label && now.label) {
    const { likeness } = compareLabels(before, now);
    const isLinked = linkLikeness(before.href, now.href) === 1 && isInSameZone(before, now);
    return [likeness, isLinked ? 1.5 + 2.5 * likeness : 4];
  }
  return (before.label ?? now.label) ? [0, before.label ? 1.5 : 0.7] : undefined;
}

function link(before: Traits, now: Traits): Evidence {
  const likeness = linkLikeness(before.href, now.href);
  // Sites move their pages, so in the same zone another address says little.
  const isMoved = isInSameZone(before, now) && before.label === now.label;
  if (likeness !== undefined) return [likeness, likeness >= 0.7 ? 3 : isMoved ? 0.7 : 1.5];
  return leadsSomewhere(before.href) ? [0, 1] : undefined;
}

function kind(before: Traits, now: Traits): Evidence {
  if (before.tag === now.tag && before.role === now.role) return [1, 1];
  return [kindOf(before) === kindOf(now) ? 0.6 : 0.3, 1];
}

function neighbours(before: Traits, now: Traits): Evidence {
  if (!before.neighbours || (!now.neighbours && before.label && isInSameZone(before, now)))
    return undefined;
  return [overlap(wordsOf(before.neighbours), wordsOf(now.neighbours)), 1.2];
}

function row(before: Traits, now: Traits): Evidence {
  if (!before.row || !now.row) return undefined;
  return [overlap(before.row.flatMap(wordsOf), now.row.flatMap(wordsOf)), 1];
}

function path(before: Traits, now: Traits): Evidence {
  if (!before.path || !now.path) return undefined;
  const [a, b] = [before.path.split('/').toReversed(), now.path.split('/').toReversed()];
  const same = a.slice(0, 4).filter((part, at) => part === b[at]).length;
  return [before.path === now.path ? 1 : same / 5, 0.5];
}

function place(before: Traits, now: Traits): Evidence {
  const near = nearness(before, now);
  return [before.label && isInSameZone(before, now) ? 0.3 + 0.7 * near : near, 1.3];
}

type Comparison = (before: Traits, now: Traits) => Evidence;

const ofNames: Comparison[] = [
  (before, now) => kept(before.testId, now.testId, 4),
  (before, now) => kept(before.id, now.id, 3),
  (before, now) => kept(before.name, now.name, 5),
  (before, now) => kept(before.classes, now.classes, before.label ? 1 : 2),
];
const ofIdentity: Comparison[] = [
  label,
  link,
  kind,
  row,
  (before, now) => [shape(before, now), 0.8],
  ...ofNames,
];
const ofPlace: Comparison[] = [neighbours, path, place];

const meanOf =
  (comparisons: Comparison[]) =>
  (before: Traits, now: Traits): number => {
    let sum = 0;
    let total = 0;
    for (const compare of comparisons) {
      const [likeness, weight] = compare(before, now) ?? [0, 0];
      sum += likeness * weight;
      total += weight;
    }
    return sum / total;
  };

/** How like each other two elements are, from 0 to 1. */
export const likenessOf = meanOf([...ofIdentity, ...ofPlace]);

const withoutWidth = ({ box: [x = 0, y = 0, , height = 0], ...rest }: Traits): Traits => ({
  ...rest,
  box: [x, y, height, height],
});

/** The same, by all that a translation leaves alone. */
export const wordlessLikenessOf = meanOf([
  link,
  kind,
  ...ofNames,
  path,
  (before, now) => [shape(withoutWidth(before), withoutWidth(now)), 0.8],
  (before, now) => [nearness(withoutWidth(before), withoutWidth(now)), 1.3],
  (before, now) => (before.icon ? [Number(before.icon === now.icon), 1.5] : undefined),
]);

/** The same, wherever they are. */
export const identityOf = meanOf(ofIdentity);

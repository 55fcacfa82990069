// Gives a view the target that a careful person would, and checks that it finds nothing else.
import type { TargetQuery } from '@matinee/steps';
import { onlyMatch, resolve } from './query.ts';
import {
  collapse,
  descendantsOf,
  isShown,
  lineOf,
  middleOf,
  type Screen,
  type View,
} from './tree.ts';
import { roleOf, rowOf, shortId, simpleClass, wordsOf } from './views.ts';

export interface Naming {
  target: TargetQuery;
  /** `several` rests on its place among its like, and `none` on where it is on the screen. */
  uniqueness: 'unique' | 'several' | 'none';
}

const maxWords = 80;

function readable(text: string): string | undefined {
  const words = collapse(text);
  return words && words.length <= maxWords && !words.includes('•') ? words : undefined;
}

/** What it is called. Without `byContent`, its own text plays no part. */
export function ownQueries(view: View, byContent = true): TargetQuery[] {
  const [text, description, hint] = [wordsOf(view), view.description, view.hint].map(readable);
  const queries: (TargetQuery | false | '' | undefined)[] = [
    byContent && text && { text },
    description && { description },
    view.id && { id: shortId(view) },
    view.id && { id: view.id },
    hint && { placeholder: hint },
  ];
  return queries.filter((query) => typeof query === 'object');
}

/** Its kind, with some words that it holds. Those that aren't figures come first. */
function holdingQueries(view: View, except?: View): TargetQuery[] {
  const texts = descendantsOf(view)
    .filter((part) => isShown(part) && !(except && lineOf(part).includes(except)))
    .flatMap((part) => readable(wordsOf(part)) ?? readable(part.description) ?? [])
    .toSorted((a, b) => Number(!/\p{L}{2}/u.test(a)) - Number(!/\p{L}{2}/u.test(b)))
    .slice(0, 5);
  const role = roleOf(view);
  const kinds = [
    ...(view.id ? [{ id: shortId(view) }] : []),
    ...(role ? [{ role }] : []),
    { class: simpleClass(view) },
  ];
  return kinds.flatMap((kind) => texts.map((hasText) => ({ ...kind, hasText })));
}

export function namingOf(screen: Screen, view: View, byContent = true): Naming {
  const finds = (target: TargetQuery, wanted = view): boolean =>
    onlyMatch(screen, target) === wanted;
  const own = [...ownQueries(view, byContent), ...(byContent ? holdingQueries(view) : [])];
  const kind = { class: simpleClass(view) };
  const alone = own.find((query) => finds(query));
  // In a list, what is alone now may have a twin in the next row to scroll in.
  if (alone && (alone.id === undefined || alone.hasText || !rowOf(view)))
    return { target: alone, uniqueness: 'unique' };

  for (const container of lineOf(view).slice(1)) {
    const ways = [ownQueries(container, false), holdingQueries(container, view)];
    // A row is known by what it says.
    const scope = (rowOf(container) ? ways.toReversed() : ways)
      .flat()
      .find((each) => finds(each, container));
    if (!scope) continue;
    const query = [...own, kind].find((each) => finds({ ...each, scope }));
    if (query) return { target: { ...query, scope }, uniqueness: 'unique' };
  }
  if (alone) return { target: alone, uniqueness: 'unique' };
  for (const query of own) {
    const nth = resolve(screen, query).picked.indexOf(view);
    if (nth >= 0) return { target: { ...query, nth }, uniqueness: 'several' };
  }
  return { target: { point: middleOf(view.box) }, uniqueness: 'none' };
}

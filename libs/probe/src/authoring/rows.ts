// Finds the row, card or list item that an element belongs to, even while it is the only one.
import type { TargetQuery } from '@matinee/steps';
import { cachedPerRead } from '../read-cache.ts';
import { hasOtherNumber, holdsOwnValue } from './changing-texts.ts';
import { isRow, meaningfulQueries, tellingTexts } from './queries.ts';
import { stableClasses } from './stable-names.ts';
import { roleOf } from './subjects.ts';

export interface Row {
  container: Element;
  /** The text that is likeliest to name its record. */
  title: string;
  /** The texts outside the element that could name it, the best first. */
  names: string[];
  scopes: TargetQuery[];
}

const maxDepth = 12;
/** With more text than this, an article or a table's row is the page itself. */
const maxText = 10_000;
/** What is in one of these belongs to it, and not to a row around it. */
const boundaries = /^((alert)?dialog|main|navigation|menu(bar)?|tablist|banner|contentinfo)$/;
const itemClass = /(^|[-_]|[a-z](?=[A-Z]))(item|card|entry|tile|record)$|[-_a-z]row$/i;
const rowMarkup = 'li, tr, article, [role=row], [role=listitem], [role=treeitem]';
const pageParts = 'main, nav, h1, form, [role=main], [role=navigation]';

const hasTwin = (container: Element, name: string): boolean =>
  [container.previousElementSibling, container.nextElementSibling].some(
    (other) => other?.localName === container.localName && other.classList.contains(name),
  );

/** A panel that merely lists the session's record among others is not that record. */
const isOwnRecord = (container: Element): boolean =>
  holdsOwnValue(container.textContent) &&
  ![...container.querySelectorAll(rowMarkup)].some((row) => holdsOwnValue(row.textContent));

/** The ways to ask for a container as one of a list, if it is one. */
const kindsOf = cachedPerRead((container: Element): TargetQuery[] => {
  const text = container.textContent;
  if (text.length > maxText && !holdsOwnValue(text)) return [];
  const testId = container.getAttribute('data-testid');
  if (isRow(container)) return container.closest('thead') ? [] : [{ role: roleOf(container) }];
  const classes = stableClasses(container);
  const isItem = [testId ?? '', ...classes].some((name) => itemClass.test(name));
  // With no name that says so, it takes a record of this session's and the shape of a list.
  const isListed =
    container.parentElement?.childElementCount === 1 ||
    classes.some((name) => hasTwin(container, name));
  if (!(isItem || (isListed && isOwnRecord(container))) || container.querySelector(pageParts))
    return [];
  return [
    ...(testId && !hasOtherNumber(testId) ? [{ testId }] : []),
    ...classes.map((name) => ({ css: `.${name}` })),
  ];
});

const namesIn = cachedPerRead((container: Element) => tellingTexts(container, undefined, true));

/** The rows around an element that have a name, the nearest first. */
export function* rowsOf(element: Element, containers: Element[]): Generator<Row> {
  const isButton = element.matches('button, input, [role=button]');
  for (const container of containers.slice(0, maxDepth)) {
    if (boundaries.test(roleOf(container))) return;
    const kinds = kindsOf(container);
    if (kinds.length === 0) continue;
    const names = tellingTexts(container, element, true);
    const all = namesIn(container);
    // No other record has one of these, so it will do even where it is the element's own text.
    const own = all.filter(holdsOwnValue);
    const byText = (own.length > 0 ? own : names).flatMap((hasText) =>
      kinds.map((kind) => ({ ...kind, hasText })),
    );
    if (byText.length > 0) {
      const labelled = meaningfulQueries(container, false).filter(({ role }) => role);
      yield {
        container,
        title: all[0] ?? '',
        names,
        scopes: own.length > 0 ? byText : [...labelled, ...byText],
      };
    }
    // A link that is all of its row is the record, and a list within a list's item is a menu.
    else if (isRow(container) && (!isButton || container.parentElement?.closest('li'))) return;
  }
}

/** Whether a query says by itself which record it means, as "Edit Ben" or the link "Ben" does. */
export function namesRecord(query: TargetQuery, element: Element, row: Row): boolean {
  const words = query.name ?? query.label ?? query.text ?? query.alt ?? query.title ?? '';
  if (holdsOwnValue(words || (query.css ?? query.testId ?? ''))) return true;
  if (holdsOwnValue(row.title)) return false;
  const isTitle = element.textContent.includes(row.title);
  return isTitle || [row.title, ...row.names].some((name) => words.includes(name));
}

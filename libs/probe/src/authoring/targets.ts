import type { TargetQuery } from '@matinee/steps';
import { isElementVisible } from 'ivya/utils';
import { resolve } from '../query.ts';
import { isWithin } from '../tree.ts';
import { isSeen } from '../visibility.ts';
import { holdsOwnValue } from './changing-texts.ts';
import { byLasting } from './lasting-queries.ts';
import {
  headingQueries,
  isRow,
  kindQueries,
  markupQueries,
  meaningfulQueries,
  scopeQueries,
  tellingTexts,
  titleQueries,
} from './queries.ts';
import { namesRecord, type Row, rowsOf } from './rows.ts';
import { isWidget } from './subjects.ts';

/** Its containers as a query sees them, the nearest first. A slot is not one of them. */
function containersOf(element: Element): Element[] {
  const containers = [];
  for (let node = element.parentNode; node && node !== document.body;) {
    if (node instanceof Element) containers.push(node);
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return containers;
}

/** The texts in a list are its rows', which come and go, so they are the last way to name it. */
const listQueries: typeof scopeQueries = [
  ...scopeQueries.map(
    (way) => (container: Element, inner: Element) =>
      way(container, inner).filter(({ hasText }) => hasText === undefined),
  ),
  ...scopeQueries,
];

/** Names elements in a page that doesn't change meanwhile, and asks the replayer's finder each time. */
export class Namer {
  private readonly results = new Map<string, Element[]>();

  /** With `forChecks`, a target also finds its element in an assertion. */
  constructor(private readonly forChecks = false) {}

  /** A target that finds this element and no other. Without `byContent`, not by its own text. */
  targetOf(element: Element, byContent = true): TargetQuery {
    if (element.matches('html, body')) return { css: 'body' };
    const meaningful = meaningfulQueries(element, byContent);
    const { lasting, passing } = byLasting(element, meaningful);
    const markup = markupQueries(element);
    const kinds = kindQueries(element);
    const inRow = containersOf(element).some(isRow);
    const alone = (queries: TargetQuery[]): TargetQuery | undefined =>
      queries.find((query) => this.finds(query, element, inRow));
    const scoped = (queries: TargetQuery[], from: number, to?: number): TargetQuery | undefined =>
      this.scoped(element, queries, scopeQueries.slice(from, to));
    const holdingText = (): TargetQuery[] =>
      (element.matches('select') ? [] : tellingTexts(element))
        .filter((text) => byContent || (isRow(element) && holdsOwnValue(text)))
        .flatMap((hasText) => kinds.slice(0, -1).map((kind) => ({ ...kind, hasText })));
    const target =
      this.inItsRow(element, meaningful, [...markup, ...kinds.slice(0, -1)]) ??
      alone(lasting) ??
      scoped(lasting, 0, 4) ??
      alone(passing) ??
      scoped(passing, 0, 4) ??
      alone(markup) ??
      scoped([...lasting, ...passing], 4) ??
      (inRow ? scoped([...markup, ...kinds], 0, 2) : undefined) ??
      (isRow(element) ? alone(holdingText()) : undefined) ??
      alone(kinds.slice(0, -1)) ??
      alone(holdingText()) ??
      scoped([...markup, ...kinds.slice(0, -1)], 0) ??
      alone(titleQueries(element)) ??
      (meaningful.length === 0 || element.matches('svg')
        ? scoped(kinds.slice(-1), 0)
        : undefined) ??
      alone(kinds.slice(-1)) ??
      (byContent ? alone(headingQueries(element)) : undefined);
    return target ?? this.counted(element, [...lasting, ...passing, ...markup, ...kinds]);
  }

  /** Twins that are transparent, clipped or behind a dialog count: in a replay they may not be so yet. */
  private matches(target: TargetQuery, hiddenToo = false): Element[] {
    const key = `${hiddenToo}${JSON.stringify(target)}`;
    let matches = this.results.get(key);
    if (!matches) {
      const found = resolve(target, { includeHidden: hiddenToo });
      matches = 'lost' in found ? [] : hiddenToo ? found.all : found.laidOut;
      this.results.set(key, matches);
    }
    return matches;
  }

  /** Text is matched on the innermost element that has it, which stands for its control. */
  private isSame(match: Element, element: Element, { text }: TargetQuery): boolean {
    return (
      match === element || (text !== undefined && isWithin(match, element) && isWidget(element))
    );
  }

  /** A row's buttons often show only under the pointer, so there its hidden twins count too. */
  private finds(target: TargetQuery, element: Element, hiddenToo = false): boolean {
    const isVisible = isElementVisible(element);
    if (!isVisible && target.role !== undefined) return false;
    const [match, another] = this.matches(target, !isVisible);
    if (!match || another || !this.isSame(match, element, target)) return false;
    return !hiddenToo || this.matches(target, true).length <= 1;
  }

  /** A row's control is scoped even while no other row has its like, since the next row will. */
  private inItsRow(
    element: Element,
    meaningful: TargetQuery[],
    others: TargetQuery[],
  ): TargetQuery | undefined {
    for (const row of rowsOf(element, containersOf(element))) {
      const isOwnRecord = holdsOwnValue(row.title);
      const { lasting, passing } = byLasting(element, meaningful, isOwnRecord);
      const unnamed = byLasting(element, others, isOwnRecord).lasting;
      const queries = lasting.length > 0 ? lasting : unnamed;
      if (queries.some((query) => namesRecord(query, element, row))) return undefined;
      const scope = this.scopeOf(row);
      if (!scope) continue;
      const first = (choices: TargetQuery[]): TargetQuery | undefined =>
        choices.map((query) => ({ ...query, scope })).find((each) => this.finds(each, element));
      // A cell that shows only an id or a date is known by its column.
      const isAllData = isOwnRecord && lasting.length === 0 && passing.length > 0;
      const target =
        first(queries) ??
        (isAllData ? this.countedIn(scope, element, kindQueries(element)) : first(passing));
      if (target) return target;
    }
    return undefined;
  }

  /** Two lists may show the same record, and then the row is scoped to its list. */
  private scopeOf({ container, scopes }: Row): TargetQuery | undefined {
    const [best] = scopes;
    if (!best || this.finds(best, container)) return best;
    const isShared = this.matches(best).some(
      (other) => other !== container && other.parentNode === container.parentNode,
    );
    return (
      (isShared ? undefined : this.scoped(container, [best], listQueries)) ??
      scopes.find((scope) => this.finds(scope, container))
    );
  }

  private scoped(
    element: Element,
    queries: TargetQuery[],
    ways: typeof scopeQueries,
  ): TargetQuery | undefined {
    const containers = containersOf(element);
    for (const query of queries) {
      const matches = this.matches(query, !isElementVisible(element));
      const others = matches.filter((match) => !this.isSame(match, element, query));
      if (others.length === matches.length) continue;
      const shared = new Set(others.flatMap(containersOf));
      const own = containers.filter((container) => !shared.has(container)).slice(0, 15);
      for (const way of ways) {
        for (const container of own) {
          const scope = way(container, element).find((each) => this.finds(each, container));
          if (scope && this.finds({ ...query, scope }, element)) return { ...query, scope };
        }
      }
    }
    return undefined;
  }

  /** The last resort: its place among its like, within the nearest container that has a name. */
  private counted(element: Element, queries: TargetQuery[]): TargetQuery {
    let scope: TargetQuery | undefined;
    for (const container of containersOf(element)) {
      const ways = [...scopeQueries.slice(0, 4), headingQueries].flatMap((way) =>
        way(container, element),
      );
      scope = ways.find((each) => this.finds(each, container));
      if (scope) break;
    }
    return this.countedIn(scope, element, queries) ?? { css: pathOf(element) };
  }

  private countedIn(
    scope: TargetQuery | undefined,
    element: Element,
    queries: TargetQuery[],
  ): TargetQuery | undefined {
    for (const query of queries) {
      const target = { ...query, scope };
      const nth = this.placeOf(element, target, 'action');
      if (nth < 0) continue;
      if (this.matches(target).length === 1) return target;
      // An action counts what shows on hover, and an assertion doesn't.
      const mayBeChecked = this.forChecks && isSeen(element);
      if (!mayBeChecked || this.placeOf(element, target, 'check') === nth)
        return { ...target, nth };
    }
    return undefined;
  }

  private placeOf(element: Element, target: TargetQuery, purpose: 'action' | 'check'): number {
    const key = `${purpose}${JSON.stringify(target)}`;
    let counted = this.results.get(key);
    if (!counted) {
      const found = resolve({ ...target, nth: 0 }, { purpose });
      counted = 'lost' in found ? [] : found.visible;
      this.results.set(key, counted);
    }
    return counted.findIndex((match) => this.isSame(match, element, target));
  }
}

/** For an element that `nth` can't pick, such as one with no size. */
function pathOf(element: Element): string {
  return [element, ...containersOf(element)]
    .filter((part) => part !== document.documentElement)
    .map((part) => {
      const place = [...(part.parentNode?.children ?? [])].indexOf(part) + 1;
      return `${CSS.escape(part.localName)}:nth-child(${place})`;
    })
    .concat('body')
    .toReversed()
    .join(' > ');
}

export const targetOf = (element: Element): TargetQuery => new Namer().targetOf(element);

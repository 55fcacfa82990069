import { describe, whyNoPage } from '../../../probe/src/find.ts';
import { pick, usable } from '../../../probe/src/query.ts';
import { whyUnseen } from '../../../probe/src/visibility.ts';
import type { FindOptions, Matches, UiElement } from '../../../replay/src/driver/element.ts';
import { isElementVisible } from '../stand-ins/page.ts';

type Purpose = NonNullable<FindOptions['purpose']>;

/** What a locator matches at one moment. An element's `ref` is its place among all matches. */
export interface Survey extends Record<Purpose, Matches> {
  attributes: Record<string, Record<string, string>>;
  url: string;
  title: string;
  /** Why this document is no page of the app. */
  noPage?: string;
}

/** The matches that a person could see or, for an action, use. */
export function visibleAmong(all: Element[], purpose: Purpose, nth?: number): Element[] {
  const laidOut = all.filter(isElementVisible);
  const seen = laidOut.filter((element) => !whyUnseen(element));
  return pick(purpose === 'action' ? usable(laidOut, seen, nth) : seen, nth, { purpose });
}

export function survey(all: Element[], limit: number): Survey {
  const described = new Map<Element, UiElement>();
  const attributes: Survey['attributes'] = {};
  const describeAll = (elements: Element[]): UiElement[] =>
    elements.slice(0, limit).map((element) => {
      const state = described.get(element) ?? describe(element, String(all.indexOf(element)));
      described.set(element, state);
      attributes[state.ref] = Object.fromEntries(
        [...element.attributes].map(({ name, value }) => [name.toLowerCase(), value]),
      );
      return state;
    });
  function matchesFor(purpose: Purpose): Matches {
    const visible = visibleAmong(all, purpose);
    return {
      state: 'found',
      total: all.length,
      visibleTotal: visible.length,
      visible: describeAll(visible),
      hidden: visible.length > 0 ? [] : describeAll(all),
      loading: document.readyState === 'loading',
    };
  }
  return {
    action: matchesFor('action'),
    check: matchesFor('check'),
    list: matchesFor('list'),
    attributes,
    url: location.href,
    title: document.title,
    noPage: whyNoPage(),
  };
}

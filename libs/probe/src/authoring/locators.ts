// Plain CSS and XPath for an element, for tools that have no other way to name one.
import type { Locator, LocatorQuery } from '@matinee/replay/authoring';
import { isElementVisible } from 'ivya/utils';
import { clip, visibleText } from '../text.ts';
import { descendantsOf } from '../tree.ts';
import { elementBehind, Handles } from './handles.ts';
import { markupQueries } from './queries.ts';
import { looksGenerated } from './stable-names.ts';
import { isClickable } from './subjects.ts';

const keptAttributes = ['id', 'data-testid', 'name', 'type', 'role', 'aria-label', 'href', 'class'];

const rootOf = (element: Element): Document | ShadowRoot =>
  element.getRootNode() as Document | ShadowRoot;

function placeOf(element: Element): number {
  const alike = [...(element.parentNode?.children ?? [])].filter(
    ({ localName }) => localName === element.localName,
  );
  return alike.indexOf(element) + 1;
}

function ownSelector(element: Element): string | undefined {
  const testId = element.getAttribute('data-testid');
  const selectors = [
    testId && `[data-testid="${CSS.escape(testId)}"]`,
    ...markupQueries(element).map(({ css }) =>
      css === `#${element.id}` ? `#${CSS.escape(element.id)}` : css,
    ),
  ];
  return selectors.find((selector): selector is string => {
    const [match, another] = selector ? rootOf(element).querySelectorAll(selector) : [];
    return match === element && !another;
  });
}

function cssOf(element: Element): string {
  const own = element.matches(':root') ? 'html' : ownSelector(element);
  if (own) return own;
  const step = `${CSS.escape(element.localName)}:nth-of-type(${placeOf(element)})`;
  return `${element.parentElement ? cssOf(element.parentElement) : ':host'} > ${step}`;
}

function xpathOf(element: Element): string {
  const { id, localName, parentElement } = element;
  const isNamed = /^[\w-]+$/.test(id) && !looksGenerated(id);
  if (isNamed && document.querySelectorAll(`[id="${id}"]`).length === 1) return `//*[@id="${id}"]`;
  const isPlain = element instanceof HTMLElement && /^[\w-]+$/.test(localName);
  const name = isPlain ? localName : `*[local-name()="${localName}"]`;
  return `${parentElement ? xpathOf(parentElement) : ''}/${name}[${placeOf(element)}]`;
}

function hostsOf(element: Element): string[] {
  const root = rootOf(element);
  return root instanceof ShadowRoot ? [...hostsOf(root.host), cssOf(root.host)] : [];
}

function chosenBy({ handle, selector }: LocatorQuery): Element[] {
  if (handle !== undefined)
    return [elementBehind(handle)].filter((found) => found instanceof Element);
  const fits = (element: Element): boolean =>
    selector === undefined
      ? isElementVisible(element) && isClickable(element)
      : element.matches(selector);
  return [...descendantsOf(document.documentElement)].filter(fits);
}

export function locators(query: LocatorQuery): { locators: Locator[]; total: number } {
  const chosen = chosenBy(query);
  const handles = new Handles();
  const described = chosen.slice(0, query.limit).map((element): Locator => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const shadowHosts = hostsOf(element);
    const style = getComputedStyle(element);
    const attributes = keptAttributes.filter((name) => element.hasAttribute(name));
    return {
      handle: handles.of(element),
      css: cssOf(element),
      ...(shadowHosts.length > 0 ? { shadowHosts } : { xpath: xpathOf(element) }),
      tag: element.localName,
      text: clip(visibleText(element).shown, 100),
      attributes: Object.fromEntries(
        attributes.map((name) => [name, clip(element.getAttribute(name) ?? '', 300)]),
      ),
      styles:
        query.styles &&
        Object.fromEntries(query.styles.map((name) => [name, style.getPropertyValue(name)])),
      visible: isElementVisible(element),
      box: { x, y, width, height },
    };
  });
  return { locators: described, total: chosen.length };
}

// The ways to ask for an element, the best first. None is known to be unique yet.
import { collapse } from '@matinee/basics';
import type { TargetQuery } from '@matinee/steps';
import { isNativeField, kindOf } from '../controls.ts';
import { labelElementsOf } from '../labels.ts';
import { visibleText } from '../text.ts';
import { descendantsOf } from '../tree.ts';
import {
  hasOtherNumber,
  holdsChangingData,
  holdsMeasure,
  holdsOwnValue,
  lastingPartOf,
  wasTyped,
} from './changing-texts.ts';
import { byLasting } from './lasting-queries.ts';
import { hasHoverTitle } from './passing-attributes.ts';
import { holdsGeneratedKey, looksGenerated, stableClasses } from './stable-names.ts';
import { isEditable, nameOf, roleOf } from './subjects.ts';

const maxWords = 80;
const unnamedRoles = /^(|generic|presentation|none|paragraph|strong|emphasis|code)$/;
const namedByContent =
  /^(button|cell|checkbox|columnheader|gridcell|heading|link|menuitem\w*|option|radio|row|rowheader|switch|tab|tooltip|treeitem)$/;

/** Icon fonts put characters into names that nobody can read or type. */
function readable(text: string | null | undefined): string | undefined {
  const words = collapse(text ?? '');
  return words && words.length <= maxWords && !/\p{Co}/u.test(words) ? words : undefined;
}

function given(...queries: (TargetQuery | false | '' | undefined)[]): TargetQuery[] {
  return queries.filter((query) => typeof query === 'object');
}

function testIdOf(element: Element): string | undefined {
  const testId = element.getAttribute('data-testid');
  return testId && !holdsGeneratedKey(testId) ? testId : undefined;
}

function roleQuery(element: Element): string | undefined {
  const role = roleOf(element);
  return unnamedRoles.test(role) ? undefined : role;
}

/** A tooltip often tells of the moment: the file that is open, or when it was saved. */
function hasLastingTitle(element: Element): boolean {
  return !hasHoverTitle(element) && !holdsChangingData(element.getAttribute('title') ?? '');
}

/** Whether its accessible name is nothing but a title that won't last, its own or its icon's. */
function isNamedByPassingTitle(element: Element, name: string): boolean {
  if (collapse(element.textContent).includes(name) || element.ariaLabel) return false;
  return [element, ...element.querySelectorAll('[title]')].some(
    (part) => readable(part.getAttribute('title')) === name && !hasLastingTitle(part),
  );
}

/** For an element that has nothing better than a title with data in it. */
export function titleQueries(element: Element): TargetQuery[] {
  const title = readable(element.getAttribute('title'));
  return given(title && !hasHoverTitle(element) && { title });
}

/** What a person or a test id calls it. Without `byContent`, its own text plays no part. */
export function meaningfulQueries(element: Element, byContent: boolean): TargetQuery[] {
  const attribute = (name: string): string | undefined => readable(element.getAttribute(name));
  const testId = testIdOf(element);
  const role = roleQuery(element);
  const fullName = role && readable(nameOf(element));
  const name = fullName && !isNamedByPassingTitle(element, fullName) && fullName;
  const isOwnText = namedByContent.test(role ?? '') && !kindOf(element) && !attribute('aria-label');
  const [labelElement] = labelElementsOf(element);
  const label = readable(labelElement?.textContent) ?? attribute('aria-label');
  const [placeholder, alt, title] = ['placeholder', 'alt', 'title'].map(attribute);
  const showsValue =
    isNativeField(element) || isEditable(element) || element.matches('select, body');
  const text = byContent && !showsValue && readable(visibleText(element).source);
  return given(
    testId && { testId },
    name && (byContent || !isOwnText) && !/^(row|cell|gridcell)$/.test(role) && { role, name },
    label && { label },
    placeholder && { placeholder },
    text && { text },
    alt && { alt },
    title && hasLastingTitle(element) && { title },
  );
}

const attributeNames = [
  'data-test',
  'data-test-id',
  'data-cy',
  'data-qa',
  'name',
  'data-placeholder',
];

function attributeSelector(element: Element, name: string): string | undefined {
  const value = readable(element.getAttribute(name));
  if (value === undefined || holdsGeneratedKey(value)) return undefined;
  return `[${name}=${JSON.stringify(value)}]`;
}

function idQuery({ id }: Element): TargetQuery | undefined {
  return typeof id === 'string' && !looksGenerated(id) ? { css: `#${id}` } : undefined;
}

/** What its developer calls it. */
export function markupQueries(element: Element): TargetQuery[] {
  const tag = CSS.escape(element.localName);
  const names = element.matches('a, iframe') ? [...attributeNames, 'href', 'src'] : attributeNames;
  const selectors = names.flatMap((name) => attributeSelector(element, name) ?? []);
  const isRandomFrameName = tag === 'iframe' && looksGenerated(element.getAttribute('name') ?? '');
  return given(
    idQuery(element),
    ...selectors
      .filter((selector) => !(isRandomFrameName && selector.startsWith('[name=')))
      .map((selector) => ({ css: `${tag}${selector}` })),
  );
}

/** What kind of thing it is. The last of these always matches it. */
export function kindQueries(element: Element): TargetQuery[] {
  const role = roleQuery(element);
  const tag = CSS.escape(element.localName);
  const type = element.matches('input') ? (attributeSelector(element, 'type') ?? '') : '';
  return given(
    role && tag !== 'svg' && { role },
    ...stableClasses(element).map((name) => ({ css: `.${name}` })),
    {
      css: `${tag}${type}`,
    },
  );
}

export const isRow = (element: Element): boolean =>
  /^(row|listitem|article|treeitem)$/.test(roleOf(element));

function rankOf(text: string, holder: Element): number {
  if (holdsOwnValue(text)) return 0;
  if (!/\p{L}{2}/u.test(text) || holdsGeneratedKey(text) || holdsMeasure(text)) return 5;
  if (wasTyped(text)) return 1;
  if (holder.closest('h1, h2, h3, h4, h5, h6, th, legend')) return 2;
  return holder.closest('button') ? 4 : 3;
}

/**
 * Short texts that could tell a container from its like: what this session made up or typed first, then
 * headings, and numbers and dates last. `onlyNames` leaves those out, and the words on buttons.
 */
export function tellingTexts(container: Element, except?: Element, onlyNames = false): string[] {
  const texts = new Map<string, number>();
  for (const part of [container, ...descendantsOf(container)].slice(0, 300)) {
    if (except?.contains(part) || isEditable(part) || part.matches('option, textarea')) continue;
    if (!part.checkVisibility({ visibilityProperty: true })) continue;
    for (const node of part.childNodes) {
      const text = node instanceof Text ? readable(lastingPartOf(node.data)) : undefined;
      if (text && !texts.has(text)) texts.set(text, rankOf(text, part));
    }
  }
  return [...texts]
    .filter(([, rank]) => !onlyNames || rank <= 3)
    .toSorted(([, a], [, b]) => a - b)
    .slice(0, 5)
    .map(([text]) => text);
}

const maxHeadingDepth = 4;

/** For a section or a board's column that has nothing to be known by but its heading. */
export function headingQueries(container: Element): TargetQuery[] {
  const heading = container.querySelector('h1, h2, h3, h4, h5, h6');
  const text = heading?.childElementCount === 0 && readable(heading.textContent);
  if (!text || hasOtherNumber(text)) return [];
  const tags = [];
  for (let part: Element | null = heading; part && part !== container; part = part.parentElement) {
    // That is the heading of a card in it, and cards come and go.
    if (isRow(part) || part.matches('a, button, [role=button], [draggable=true]')) return [];
    tags.unshift(CSS.escape(part.localName));
  }
  const inner = `> ${tags.join(' > ')}:text-is(${JSON.stringify(text)})`;
  const css = `${CSS.escape(container.localName)}:has(${inner})`;
  return given(tags.length <= maxHeadingDepth && { css });
}

const containerRoles =
  /^((alert)?dialog|form|region|navigation|banner|contentinfo|complementary|main|search|menu|listbox|tabpanel|toolbar|table|grid)$/;

/** Ways to ask for a container of `inner`, by how well they read and last. */
export const scopeQueries: ((container: Element, inner: Element) => TargetQuery[])[] = [
  (container) => {
    const named = meaningfulQueries(container, false).filter(({ testId, role }) => testId ?? role);
    const { lasting, passing } = byLasting(container, named);
    return [...lasting, ...passing];
  },
  (container, inner) => {
    const testId = testIdOf(container);
    const kind = isRow(container) ? { role: roleOf(container) } : testId && { testId };
    return kind ? tellingTexts(container, inner).map((hasText) => ({ ...kind, hasText })) : [];
  },
  (container) => given(containerRoles.test(roleOf(container)) && { role: roleOf(container) }),
  (container) => given(idQuery(container)),
  (container, inner) => {
    const tag = /-|^(section|fieldset|form)$/.test(container.localName)
      ? [container.localName]
      : [];
    const kinds = [...tag, ...stableClasses(container).map((name) => `.${name}`)].slice(0, 2);
    const texts = kinds.length > 0 ? [undefined, ...tellingTexts(container, inner)] : [];
    return texts.flatMap((hasText) => kinds.map((css) => ({ css, hasText })));
  },
];

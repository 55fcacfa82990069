// The ways to ask for an element, the best first. None is known to be unique yet.
import { collapse } from '@matinee/basics';
import type { TargetQuery } from '@matinee/steps';
import { isNativeField, kindOf } from '../controls.ts';
import { labelElementsOf } from '../labels.ts';
import { visibleText } from '../text.ts';
import { descendantsOf } from '../tree.ts';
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

/** What a person or a test id calls it. Without `byContent`, its own text plays no part. */
export function meaningfulQueries(element: Element, byContent: boolean): TargetQuery[] {
  const attribute = (name: string): string | undefined => readable(element.getAttribute(name));
  const testId = testIdOf(element);
  const role = roleQuery(element);
  const name = role && readable(nameOf(element));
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
    title && { title },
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

/** Short texts that could tell a container from its like: headings first, numbers and dates last. */
export function tellingTexts(container: Element, except?: Element): string[] {
  const texts = new Map<string, number>();
  for (const part of [container, ...descendantsOf(container)].slice(0, 300)) {
    if (except?.contains(part) || isEditable(part) || part.matches('option, textarea')) continue;
    if (!part.checkVisibility({ visibilityProperty: true })) continue;
    const rank = part.closest('h1, h2, h3, h4, h5, h6, th, legend')
      ? 0
      : part.closest('button')
        ? 2
        : 1;
    for (const node of part.childNodes) {
      const text = node instanceof Text ? readable(node.data) : undefined;
      if (text && !texts.has(text))
        texts.set(text, /\p{L}{2}/u.test(text) && !holdsGeneratedKey(text) ? rank : 3);
    }
  }
  return [...texts.keys()]
    .toSorted((a, b) => (texts.get(a) ?? 0) - (texts.get(b) ?? 0))
    .slice(0, 5);
}

const containerRoles =
  /^((alert)?dialog|form|region|navigation|banner|contentinfo|complementary|main|search|menu|listbox|tabpanel|toolbar|table|grid)$/;

/** Ways to ask for a container of `inner`, by how well they read and last. */
export const scopeQueries: ((container: Element, inner: Element) => TargetQuery[])[] = [
  (container) => meaningfulQueries(container, false).filter(({ testId, role }) => testId ?? role),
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

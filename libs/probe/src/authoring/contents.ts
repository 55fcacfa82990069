import { collapse } from '@matinee/basics';
import type { Contents, PageOutline } from '@matinee/replay/authoring';
import { visibleText } from '../text.ts';
import { childrenOf, descendantsOf } from '../tree.ts';
import { whyUnseen } from '../visibility.ts';
import { nameOf, roleOf } from './subjects.ts';
import { hasUnseenWords, isShownControl } from './visible-content.ts';

const unread = 'script, style, select, textarea, iframe, canvas, video, audio, object';

/** Folds what shows of an element, from the inside out. */
function fold(
  element: Element,
  text: (data: string, style: CSSStyleDeclaration) => string,
  wrap: (inner: string, element: Element, style: CSSStyleDeclaration) => string,
): string {
  const style = getComputedStyle(element);
  if (element.matches(unread) || (style.display !== 'contents' && !element.checkVisibility()))
    return '';
  const showsText =
    style.visibility === 'visible' &&
    !element.matches('details:not([open])') &&
    !hasUnseenWords(element);
  const parts = childrenOf(element).map((child) => {
    if (child instanceof Element) return fold(child, text, wrap);
    return child instanceof Text && showsText ? text(child.data, style) : '';
  });
  return wrap(parts.join(''), element, style);
}

const isInline = ({ display }: CSSStyleDeclaration): boolean =>
  /^(inline|contents|ruby)/.test(display);

function plainText(): string {
  const text = fold(
    document.body,
    (data, { whiteSpace }) =>
      whiteSpace.startsWith('pre') ? data.replaceAll(' ', '\u00A0') : data.replaceAll(/\s+/g, ' '),
    (inner, element, style) => {
      if (element.matches('br')) return '\n';
      if (style.display === 'table-cell') return `${inner.trim()}\t`;
      return isInline(style) ? inner : `\n${inner}\n`;
    },
  );
  // Spaces that must not collapse have come this far as no-break spaces.
  const lines = text.split('\n').map((line) =>
    line
      .replaceAll(/^ +| (?= )/g, '')
      .replaceAll('\u00A0', ' ')
      .trimEnd(),
  );
  return lines.filter(Boolean).join('\n');
}

const escapeHtml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

const keptTags = /^(h[1-6]|p|[uo]l|li|pre|code|blockquote|em|i|strong|b|table|tr|t[dh])$/;

function simpleHtml(): string {
  return fold(document.body, escapeHtml, (inner, element, style) => {
    if (element instanceof HTMLAnchorElement && element.href)
      return `<a href="${escapeHtml(element.href)}">${inner}</a>`;
    if (
      element instanceof HTMLImageElement &&
      element.alt &&
      !element.src.startsWith('data:') &&
      !whyUnseen(element)
    )
      return `<img alt="${escapeHtml(element.alt)}" src="${escapeHtml(element.src)}">`;
    const tag = element.localName;
    if (tag === 'br' || tag === 'hr') return `<${tag}>`;
    if (keptTags.test(tag)) return `<${tag}>${inner}</${tag}>`;
    return isInline(style) || element.matches('thead, tbody, tfoot')
      ? inner
      : `<div>${inner}</div>`;
  });
}

const shownIn = (root: Element): Element[] => [...descendantsOf(root)].filter(isShownControl);
const landmarks = /^(banner|navigation|main|complementary|contentinfo|search|region|dialog)$/;

function formOutline(form: Element): PageOutline['forms'][number] {
  const parts = shownIn(form);
  const isButton = (part: Element): boolean =>
    roleOf(part) === 'button' && !part.matches('[type=file]');
  const fields = parts.filter((part) => part.matches('input, select, textarea') && !isButton(part));
  return {
    name: nameOf(form) || (form.getAttribute('name') ?? ''),
    fields: fields.map((field) => ({
      label: nameOf(field) || (field.getAttribute('name') ?? ''),
      type: field instanceof HTMLInputElement ? field.type : field.localName,
      required: field.matches(':required, [aria-required=true]'),
    })),
    buttons: parts.filter(isButton).map(nameOf),
  };
}

function outline(): PageOutline {
  const parts = shownIn(document.body);
  return {
    headings: parts
      .filter((part) => roleOf(part) === 'heading')
      .map((heading) => ({
        level:
          Number.parseInt(heading.getAttribute('aria-level') ?? heading.localName.slice(1)) || 2,
        text: visibleText(heading).shown,
      })),
    landmarks: parts
      .filter((part) => landmarks.test(roleOf(part)))
      .map((part) => ({ role: roleOf(part), name: nameOf(part) })),
    forms: parts.filter((part) => part.matches('form, [role=form]')).map(formOutline),
  };
}

function links(): Contents['links'] {
  return shownIn(document.body)
    .filter(
      (part): part is HTMLAnchorElement => part instanceof HTMLAnchorElement && part.href !== '',
    )
    .map((link) => ({ text: visibleText(link).shown || collapse(nameOf(link)), href: link.href }));
}

const readers = { text: plainText, html: simpleHtml, outline, links };

export const read = (kind: keyof Contents): Contents[keyof Contents] => readers[kind]();

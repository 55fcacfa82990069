import { collapse } from '@matinee/basics';
import { childrenOf } from './tree.ts';

function transformed(text: string, transform: string): string {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  if (transform !== 'capitalize') return text;
  return text.replaceAll(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
}

export function isFoldedAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'contents') return false;
  if (!element.checkVisibility() || style.contentVisibility === 'hidden') return true;
  if (style.overflow === 'visible' || element === document.body) return false;
  const { width, height } = element.getBoundingClientRect();
  return width === 0 || height === 0;
}

export function shownChildren(element: Element): Node[] {
  if (element instanceof HTMLDetailsElement && !element.open)
    return [...element.querySelectorAll(':scope > summary')];
  return element.matches('textarea, iframe, canvas, video, audio, progress, meter')
    ? []
    : childrenOf(element);
}

/** What a control shows in place of its children. */
function captionOf(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) {
    const isList = element.multiple || element.size > 1;
    return [...(isList ? element.options : element.selectedOptions)]
      .map(({ label }) => label)
      .join(' ');
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  const isButton =
    element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  return isButton ? element.value : undefined;
}

/** The text that a person sees. Unlike `innerText`, it follows shadow roots and slots. */
export function visibleText(root: Element): { shown: string; source: string } {
  let shown = '';
  let source = '';
  function add(text: string, transform = 'none'): void {
    shown += transformed(text, transform);
    source += text;
  }
  function visit(element: Element): void {
    const style = getComputedStyle(element);
    if (isFoldedAway(element, style)) return;
    const gap =
      /^(inline|contents|ruby)/.test(style.display) && element.localName !== 'br' ? '' : ' ';
    const caption = captionOf(element);
    add(gap);
    for (const child of caption === undefined ? shownChildren(element) : [new Text(caption)]) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && style.visibility === 'visible')
        add(child.data, style.textTransform);
    }
    add(gap);
  }
  visit(root);
  return { shown: collapse(shown), source: collapse(source) };
}

/** Cuts between words, so that no part of a secret is left for redaction to miss. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, text.lastIndexOf(' ', length) + 1)}…`;
}

export function preview(element: Element): string {
  const attributes = ['id', 'data-testid', 'role', 'aria-label', 'type', 'name', 'class']
    .filter((name) => element.getAttribute(name))
    .slice(0, 3)
    .map((name) => ` ${name}="${clip(element.getAttribute(name) ?? '', 40)}"`);
  const opening = `<${element.localName}${attributes.join('')}>`;
  const text = element.matches('html, body') ? '' : clip(collapse(element.textContent), 50);
  return text === '' ? opening : `${opening}${text}</${element.localName}>`;
}

/** Icon fonts put characters into names that say nothing. */
export const withoutIcons = (text: string): string => collapse(text.replaceAll(/\p{Co}/gu, ''));

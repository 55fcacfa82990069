import { collapse, edgeMark, withoutMarks } from '@matinee/basics';
import { childrenOf } from './tree.ts';
import { isClippedAway, isFadedOut } from './visibility.ts';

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
export function visibleText(root: Element): { shown: string; source: string; edges: number[] } {
  let shown = '';
  let source = '';
  // What is out of sight as a whole still has a text to be known by.
  const isInSight = !isClippedAway(root);
  function add(text: string, transform = 'none'): void {
    shown += transformed(text, transform);
    source += text;
  }
  function visit(element: Element, mayBeClipped: boolean): void {
    const style = getComputedStyle(element);
    if (isFoldedAway(element, style)) return;
    if (element !== root && isFadedOut(element, style)) return;
    const isAtRisk =
      mayBeClipped ||
      style.position === 'fixed' ||
      style.clipPath !== 'none' ||
      /hidden|clip/.test(style.overflow);
    const caption = captionOf(element);
    const children = caption === undefined ? shownChildren(element) : [new Text(caption)];
    // A child can lie outside its parent, so each is judged by itself.
    const hasWords = children.some((child) => child instanceof Text && child.data.trim() !== '');
    const isShown =
      style.visibility === 'visible' &&
      !(isInSight && isAtRisk && hasWords && isClippedAway(element));
    const gap =
      /^(inline|contents|ruby)/.test(style.display) && element.localName !== 'br' ? '' : ' ';
    add(gap + edgeMark);
    for (const child of children) {
      if (child instanceof Element) visit(child, isAtRisk);
      else if (child instanceof Text && isShown) add(child.data, style.textTransform);
    }
    add(edgeMark + gap);
  }
  visit(root, false);
  const { text, edges } = withoutMarks(shown);
  return { shown: text, source: shown === source ? text : withoutMarks(source).text, edges };
}

/** All of an element's text, hidden or not and in lower case, as `hasText` reads it. */
export function ownText(root: Element): ReturnType<typeof withoutMarks> {
  function marked(node: Node): string {
    if (node instanceof Text) return node.data;
    if (node instanceof Element && node.matches('script, style, noscript')) return '';
    const { shadowRoot } = node as Partial<Element>;
    const inner = node instanceof HTMLInputElement ? captionOf(node) : undefined;
    const parts = [...node.childNodes, ...(shadowRoot ? [shadowRoot] : [])].map(marked);
    return edgeMark + (inner ?? parts.join('')) + edgeMark;
  }
  return withoutMarks(marked(root).toLowerCase());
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

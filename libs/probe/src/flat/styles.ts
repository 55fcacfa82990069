// The engine applies few of a page's rules, but keeps them all to be read.
import { lineOf } from '../tree.ts';

function* rulesIn(rules: Iterable<CSSRule>): Generator<CSSStyleRule> {
  for (const rule of rules) {
    if ('selectorText' in rule) yield rule as CSSStyleRule;
    else if ('cssRules' in rule) yield* rulesIn(rule.cssRules as CSSRuleList);
  }
}

const pageRules = (): CSSStyleRule[] =>
  [...document.styleSheets].flatMap((sheet) => [...rulesIn(sheet.cssRules)]);

function matches(element: Element, selector: string): boolean {
  try {
    return element.matches(selector.trim() || '*');
  } catch {
    return true;
  }
}

/** Whether a style shows or hides something while the pointer is over this element. */
export function revealsOnHover(element: Element): boolean {
  const line = lineOf(element);
  return pageRules()
    .filter(({ cssText }) => /:hover[^{]*\{[^}]*\b(display|visibility)\s*:/.test(cssText))
    .flatMap(({ selectorText }) => selectorText.split(','))
    .filter((selector) => selector.includes(':hover'))
    .some((selector) => line.some((part) => matches(part, selector.split(':hover')[0] ?? '')));
}

const drawsItself =
  'img, svg, canvas, video, audio, iframe, frame, object, embed, input, textarea, select, button, hr, br, li, td, th, progress, meter, fieldset, details, dialog, slot, html, body';
const givesSize =
  /(height|padding|border|content|aspect-ratio|inset|bottom|flex|grid|size)[\w-]*\s*:\s*(?!\s|0(px)?\s*[;}]|none|border-box)|display\s*:\s*(flex|grid|table|list-item)/;

/** True only where nothing could give an element a height: no text, no control and no rule. */
export function isSurelyEmpty(element: Element): boolean {
  if (element.textContent.trim() !== '' || element.getRootNode() !== document) return false;
  const parts = [element, ...element.querySelectorAll('*')];
  if (parts.some((part) => part.shadowRoot ?? part.matches(drawsItself))) return false;
  // A parent that lays its children out in a row or a grid stretches them.
  const involved = element.parentElement ? [element.parentElement, ...parts] : parts;
  if (involved.some((part) => givesSize.test(`${part.getAttribute('style') ?? ''};`))) return false;
  return !pageRules().some(
    ({ cssText, selectorText }) =>
      givesSize.test(cssText.slice(cssText.indexOf('{'))) &&
      involved.some((part) => matches(part, selectorText.replaceAll(/::?(before|after)/g, ''))),
  );
}

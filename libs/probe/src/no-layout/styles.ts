// The engine applies few of a page's rules, but keeps them all to be read.
import { isWithin, lineOf } from '../tree.ts';

function* rulesIn(rules: Iterable<CSSRule>): Generator<CSSStyleRule> {
  for (const rule of rules) {
    if ('selectorText' in rule) yield rule as CSSStyleRule;
    else if (
      'cssRules' in rule &&
      (!(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches)
    )
      yield* rulesIn(rule.cssRules as CSSRuleList);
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
    .filter(({ cssText }) => /:hover[^{]*\{[^}]*\b(display|visibility|opacity)\s*:/.test(cssText))
    .flatMap(({ selectorText }) => selectorText.split(','))
    .filter((selector) => selector.includes(':hover'))
    .some((selector) => line.some((part) => matches(part, selector.split(':hover')[0] ?? '')));
}

/** What the page's rules and an element's own style say of it. Later ones win, whatever their weight. */
function declaredFor(element: Element, rules: CSSStyleRule[]): Map<string, string> {
  const blocks = rules
    .filter(({ selectorText }) => !selectorText.includes('::') && matches(element, selectorText))
    .map(({ cssText }) => cssText.slice(cssText.indexOf('{') + 1));
  const declarations = [...blocks, element.getAttribute('style') ?? '']
    .join(';')
    .matchAll(/([\w-]+)\s*:\s*([^;}!]+)/g);
  return new Map(Array.from(declarations, ([, name = '', value = '']) => [name, value.trim()]));
}

/** The engine plays no animation, so what has one is taken to fade in. */
export function hasNoOpacity(element: Element): boolean {
  if (element.checkVisibility({ checkOpacity: true }) || !element.checkVisibility()) return false;
  const rules = pageRules().filter(({ cssText }) => cssText.includes('animation'));
  return !lineOf(element).some((part) =>
    [...declaredFor(part, rules).keys()].some((name) => name.startsWith('animation')),
  );
}

function fillsViewport(style: Map<string, string>): boolean {
  const isZero = (name: string): boolean =>
    /^0(px)?$/.test(style.get(name) ?? style.get('inset') ?? '');
  const isFull = (name: string): boolean => /^100(%|[ds]?v[wh])$/.test(style.get(name) ?? '');
  const spans = (from: string, to: string, size: string): boolean =>
    isZero(from) && (isFull(size) || (isZero(to) && !style.has(size)));
  return (
    style.get('position') === 'fixed' &&
    spans('left', 'right', 'width') &&
    spans('top', 'bottom', 'height') &&
    !style.has('transform')
  );
}

/** A layer over the whole viewport that is surely in front of an element. Any other cover needs a layout. */
export function overlayOver(element: Element): Element | undefined {
  const rules = pageRules();
  const fixed = rules
    .filter(({ cssText }) => /position\s*:\s*fixed/.test(cssText))
    .map(({ selectorText }) => selectorText);
  const layers = ['[style*=fixed]', ...fixed].flatMap((selector) => {
    try {
      return [...document.querySelectorAll(selector)];
    } catch {
      return [];
    }
  });
  return layers.find((layer) => {
    const { visibility, pointerEvents } = getComputedStyle(layer);
    if (
      isWithin(element, layer) ||
      !layer.checkVisibility() ||
      visibility !== 'visible' ||
      pointerEvents === 'none'
    )
      return false;
    const style = declaredFor(layer, rules);
    if (!fillsViewport(style) || style.get('z-index')?.startsWith('-')) return false;
    // What is positioned itself may be in front, as a dialog is of its backdrop.
    const isRaised = (part: Element): boolean => {
      const own = declaredFor(part, rules);
      if (part.matches('dialog, [popover]') || own.has('z-index')) return true;
      return (own.get('position') ?? 'static') !== 'static' && !(Number(style.get('z-index')) > 0);
    };
    return !lineOf(element).some((part) => !isWithin(layer, part) && isRaised(part));
  });
}

const drawsItself =
  'img, svg, canvas, video, audio, iframe, frame, object, embed, input, textarea, select, button, hr, br, li, td, th, progress, meter, fieldset, details, dialog, slot, html, body';
const givesSize =
  /(height|padding|border|content|aspect-ratio|inset|bottom|flex|grid|size)[\w-]*\s*:\s*(?!\s|0(px)?\s*[;}]|none|border-box)|display\s*:\s*(flex|grid|table|list-item)/;

/** True only where nothing could give an element a height: no text, no control and no rule. */
export function isSurelyEmpty(element: Element): boolean {
  if (element.textContent.trim() !== '' || element.getRootNode() !== document) return false;
  // A space between two words is as wide as any other text.
  if (element.textContent !== '' && getComputedStyle(element).display === 'inline') return false;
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

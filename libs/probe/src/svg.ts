// What an SVG shape draws, which its box doesn't tell.

const isFlat = ({ width, height }: DOMRect): boolean => width > 0 !== height > 0;

export const idIn = (reference: string): string | undefined =>
  /^url\("#(.*)"\)$/.exec(reference)?.[1];

export function elementById(from: Element, id = ''): Element | null {
  return (from.getRootNode() as Document).getElementById(id);
}

export function hasStroke({ stroke, strokeWidth, visibility }: CSSStyleDeclaration): boolean {
  return visibility === 'visible' && stroke !== 'none' && Number.parseFloat(strokeWidth) > 0;
}

function isStroked(shape: SVGGraphicsElement): boolean {
  const original =
    shape instanceof SVGUseElement && elementById(shape, shape.href.baseVal.slice(1));
  // A transform that flattens a shape takes its stroke with it.
  const { a = 0, b = 0, c = 0, d = 0 } = shape.getScreenCTM() ?? {};
  return (
    a * d !== b * c && [shape, original].some((part) => part && hasStroke(getComputedStyle(part)))
  );
}

/** A box leaves the stroke out, so that of a level or upright line has no thickness. */
export function isStraightLine(element: Element, box: DOMRect): boolean {
  if (!isFlat(box) || !element.matches('svg *')) return false;
  return [element, ...element.querySelectorAll('*')].some(
    (part) =>
      part.matches('line, path, polyline, polygon, use') && isStroked(part as SVGUseElement),
  );
}

function shows(shape: SVGGraphicsElement, paint: string, opacity: string): boolean {
  if (opacity === '0' || /^none$|^rgba\(.*, 0\)$|\/ 0\)$/.test(paint)) return false;
  const id = idIn(paint);
  if (id === undefined) return true;
  const server = elementById(shape, id);
  // Such a gradient is stretched over the shape's box, and so is left out on a flat one.
  const needsBox =
    server instanceof SVGGradientElement &&
    !server.href.baseVal &&
    server.getAttribute('gradientUnits') !== 'userSpaceOnUse';
  return server !== null && !(needsBox && isFlat(shape.getBBox()));
}

/** Whether the whole outline lies in one gap between dashes, as a line does that is yet to be drawn in. */
function isInGap(shape: SVGGeometryElement, style: CSSStyleDeclaration): boolean {
  const { strokeDasharray: pattern, strokeDashoffset: offset } = style;
  if (pattern === 'none' || `${pattern}${offset}`.includes('%')) return false;
  // An odd number of lengths is repeated, so that dashes and gaps take turns.
  const lengths = `${pattern},${pattern}`.split(',').map((length) => Number.parseFloat(length));
  const period = lengths.reduce((sum, length) => sum + length);
  const from = ((Number.parseFloat(offset) % period) + period) % period;
  const to = from + (shape.pathLength.baseVal || shape.getTotalLength());
  let end = 0;
  return lengths.some((length, at) => {
    const start = end;
    end += length;
    return at % 2 === 1 && from >= start && to <= end + length / 1000;
  });
}

function paints(element: Element): boolean {
  if (!(element instanceof SVGGraphicsElement)) return false;
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.opacity === '0') return false;
  if (style.filter !== 'none') return true;
  if (element.matches('g, a:not(text a)')) return [...element.children].some(paints);
  if (!(element instanceof SVGGeometryElement)) return true;
  if (style.visibility !== 'visible') return false;
  const hasArea = !element.matches('line') && !isFlat(element.getBBox());
  return (
    (hasArea && shows(element, style.fill, style.fillOpacity)) ||
    (hasStroke(style) &&
      shows(element, style.stroke, style.strokeOpacity) &&
      !isInGap(element, style)) ||
    [style.markerStart, style.markerMid, style.markerEnd].some((marker) => marker !== 'none')
  );
}

/** A shape, or a group of shapes, with no fill or stroke that shows. */
export const isUnpainted = (element: Element): boolean =>
  element instanceof SVGGraphicsElement && !paints(element);

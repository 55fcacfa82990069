const shapes = 'line, path, polyline';

function hasStroke(shape: Element): boolean {
  const { stroke, strokeWidth, visibility, display } = getComputedStyle(shape);
  const isShown = visibility === 'visible' && display !== 'none';
  return isShown && stroke !== 'none' && Number.parseFloat(strokeWidth) > 0;
}

/** A box leaves the stroke out, so that of a level or upright line has no thickness. */
export function isStraightLine(element: Element, { width, height }: DOMRect): boolean {
  if (width > 0 === height > 0 || !element.matches('svg *')) return false;
  return (element.matches(shapes) ? [element] : [...element.querySelectorAll(shapes)]).some(
    hasStroke,
  );
}

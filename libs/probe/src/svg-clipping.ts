// What a `<clipPath>` or `<mask>` lets through. No DOM call tells, so its shapes are drawn on a canvas.
import { elementById, hasStroke, idIn } from './svg.ts';

const maxPixels = 256;
/** One serves all, since a chart has thousands of clipped shapes. */
let context: CanvasRenderingContext2D | null | undefined;

function newCanvas(): HTMLCanvasElement {
  const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas');
  return Object.assign(canvas as HTMLCanvasElement, { width: maxPixels, height: maxPixels });
}

function transformOf(element: Element): DOMMatrix {
  const list = (element as Partial<SVGGraphicsElement>).transform?.baseVal ?? [];
  return [...list].reduce((all, { matrix }) => all.multiply(matrix), new DOMMatrix());
}

/** Firefox measures nothing inside a clip path or mask, so there the shape's own lengths are read. */
function boxOf(shape: SVGGraphicsElement): DOMRect | undefined {
  const measured = shape.getBBox();
  if (measured.width > 0 || measured.height > 0) return measured;
  const length = (name: string): number =>
    (Reflect.get(shape, name) as SVGAnimatedLength).animVal.value;
  if (shape.matches('rect')) return new DOMRect(...['x', 'y', 'width', 'height'].map(length));
  if (!shape.matches('circle, ellipse')) return undefined;
  const [rx = 0, ry = rx] = (shape.matches('circle') ? ['r'] : ['rx', 'ry']).map(length);
  return new DOMRect(length('cx') - rx, length('cy') - ry, 2 * rx, 2 * ry);
}

/** Text and `<use>` are taken as their boxes. Gives nothing for one that can't be measured. */
function outlineOf(shape: SVGGraphicsElement, style: CSSStyleDeclaration): Path2D | undefined {
  if (shape.matches('path'))
    return new Path2D(
      /"(.*)"/.exec(style.getPropertyValue('d'))?.[1] ?? shape.getAttribute('d') ?? '',
    );
  if (shape.matches('polygon, polyline')) return new Path2D(`M${shape.getAttribute('points')}`);
  const box = boxOf(shape);
  if (!box) return undefined;
  const { x, y, width, height } = box;
  const outline = new Path2D();
  const isRound = shape.matches('circle, ellipse');
  const radius = shape instanceof SVGRectElement ? shape.rx.animVal.value : 0;
  outline.roundRect(x, y, width, height, isRound ? { x: width / 2, y: height / 2 } : radius);
  return outline;
}

const isSolid = (style: CSSStyleDeclaration): boolean =>
  style.opacity === '1' &&
  style.fillOpacity === '1' &&
  style.visibility === 'visible' &&
  [style.clipPath, style.maskImage, style.filter].every((effect) => effect === 'none');

/** `matrix` takes the units of the clip path or mask to the screen. */
function letsThrough(cutter: Element, matrix: DOMMatrix, box: DOMRect): boolean {
  // A pixel more on each side, for a stroke.
  const [across, down] = [box.width + 2, box.height + 2];
  const width = Math.min(Math.ceil(across), maxPixels);
  const height = Math.min(Math.ceil(down), maxPixels);
  context ??= newCanvas().getContext('2d', { willReadFrequently: true });
  if (!context) return true;
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  const toCanvas = new DOMMatrix()
    .scale(width / across, height / down)
    .translate(1 - box.left, 1 - box.top)
    .multiply(matrix);
  const isMask = cutter.matches('mask');
  const isByLight = isMask && getComputedStyle(cutter).maskType !== 'alpha';
  for (const shape of cutter.children) {
    if (!(shape instanceof SVGGraphicsElement)) continue;
    const style = getComputedStyle(shape);
    if (style.display === 'none') continue;
    // A mask lets through what is light in it, which a stroke or a group may be anywhere.
    if (isMask && (hasStroke(style) || !(shape instanceof SVGGeometryElement))) return true;
    const isDark = isByLight && style.fill === 'rgb(0, 0, 0)';
    if (isDark && !isSolid(style)) continue;
    const outline = outlineOf(shape, style);
    if (!outline) return true;
    context.globalCompositeOperation = isDark ? 'destination-out' : 'source-over';
    context.setTransform(toCanvas.multiply(transformOf(shape)));
    const rule = isMask ? style.fillRule : style.clipRule;
    context.fill(outline, rule as CanvasFillRule);
  }
  return context.getImageData(0, 0, width, height).data.some(Boolean);
}

/** Whether the `<clipPath>` or `<mask>` of an element lets nothing through within this box. */
export function cutsOff(element: Element, box: DOMRect): boolean {
  if (!(element instanceof SVGGraphicsElement) || !element.ownerSVGElement) return false;
  const { clipPath, maskImage } = getComputedStyle(element);
  return [clipPath, maskImage].some((reference) => {
    const cutter = elementById(element, idIn(reference));
    if (!cutter?.matches('clipPath, mask')) return false;
    let matrix = new DOMMatrix()
      .multiply(element.getScreenCTM() ?? undefined)
      .multiply(transformOf(cutter));
    if (cutter.matches('[clipPathUnits=objectBoundingBox], [maskContentUnits=objectBoundingBox]')) {
      const { x, y, width, height } = element.getBBox();
      matrix = matrix.translate(x, y).scale(width, height);
    }
    return !letsThrough(cutter, matrix, box);
  });
}

import type { Measurement } from '@matinee/checks/page';
import { lineOf } from '../tree.ts';
import { refOf } from './script.ts';

type Colour = [red: number, green: number, blue: number, alpha: number];

const invisibleBelow = 1.1;
const stepsBetweenStops = 8;
const maxBackdrops = 2000;
const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

/** The browser turns any colour space into sRGB when it paints. */
function colourOf(css: string): Colour {
  const known = parsed.get(css);
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (known || !canvas) return known ?? [0, 0, 0, 0];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  const colour: Colour = [red, green, blue, alpha / 255];
  parsed.set(css, colour);
  return colour;
}

const mix = (from: Colour, to: Colour, part: number): Colour =>
  from.map((value, at) => value + ((to[at] ?? 0) - value) * part) as Colour;

const over = ([red, green, blue, alpha]: Colour, below: Colour): Colour =>
  mix(below, [red, green, blue, 1], alpha);

function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = colour.map((value) =>
    value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function ratioOf(one: Colour, other: Colour): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Every colour that can lie behind an element's text, or nothing if styles alone don't tell. */
function backdropsOf(line: Element[]): Colour[] | undefined {
  const isDark = getComputedStyle(document.documentElement).colorScheme === 'dark';
  let backdrops: Colour[] | undefined = [isDark ? [18, 18, 18, 1] : [255, 255, 255, 1]];
  for (const element of line.toReversed()) {
    const style = getComputedStyle(element);
    if (style.filter !== 'none' || style.mixBlendMode !== 'normal') return undefined;
    if (style.backgroundClip.includes('text')) return undefined;
    const colour = colourOf(style.backgroundColor);
    backdrops = colour[3] === 1 ? [colour] : backdrops?.map((below) => over(colour, below));
    if (style.backgroundImage === 'none') continue;
    const stops = style.backgroundImage.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^()]*\)/g) ?? [];
    if (
      style.backgroundImage.includes('url(') ||
      (backdrops?.length ?? 0) * stops.length > maxBackdrops
    )
      backdrops = undefined;
    const isCovered = style.backgroundSize === 'auto' && style.backgroundRepeat === 'repeat';
    backdrops = backdrops?.flatMap((below) => {
      const shades = stops.map((stop) => over(colourOf(stop), below));
      const between = shades.flatMap((shade, at) =>
        Array.from({ length: stepsBetweenStops }, (_, step) =>
          mix(shade, shades[at + 1] ?? shade, step / stepsBetweenStops),
        ),
      );
      return isCovered && between.length > 0 ? between : [below, ...between];
    });
  }
  return backdrops;
}

/** Whether something other than its ancestors is painted behind it, as a hero image is. */
function liesOnAnother(element: Element, line: Element[]): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const root = element.getRootNode() as Document | ShadowRoot;
  const stack = root.elementsFromPoint(x + width / 2, y + height / 2);
  return stack.slice(stack.indexOf(element) + 1).some((other) => {
    if (line.includes(other) || element.contains(other)) return false;
    const { backgroundImage, backgroundColor } = getComputedStyle(other);
    return (
      other.matches('img, video, canvas, svg, iframe') ||
      backgroundImage !== 'none' ||
      colourOf(backgroundColor)[3] > 0
    );
  });
}

/** A fault only where even the best part of the background fails, so that none is a guess. */
export function judgeContrast(element: Element): Measurement | 'fine' | 'undecided' {
  const style = getComputedStyle(element);
  const line = lineOf(element);
  const [red, green, blue, alpha] = colourOf(style.webkitTextFillColor);
  const opacity = line.reduce((all, each) => all * Number(getComputedStyle(each).opacity), alpha);
  if (opacity === 0) return 'fine';
  const isOutlined =
    style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0;
  const backdrops = isOutlined || liesOnAnother(element, line) ? undefined : backdropsOf(line);
  if (!backdrops) return 'undecided';

  const ratios = backdrops.map((below) => ratioOf(over([red, green, blue, opacity], below), below));
  const best = Math.max(...ratios);
  const points = Number.parseFloat(style.fontSize) * 0.75;
  const needed = points >= 18 || (points >= 13.99 && Number(style.fontWeight) >= 700) ? 3 : 4.5;
  if (best >= needed) return Math.min(...ratios) >= needed ? 'fine' : 'undecided';
  const isInvisible = best < invisibleBelow;
  // Text that is kept from screen readers too is hidden on purpose.
  if (isInvisible && line.some((each) => each.matches('[aria-hidden=true]'))) return 'fine';
  return {
    rule: 'contrast',
    severity: isInvisible ? 'critical' : 'serious',
    message: isInvisible
      ? 'Text is invisible on its background'
      : 'Text has too little contrast with its background',
    detail: `Its contrast is at most ${Math.floor(best * 100) / 100}:1, and needs ${needed}:1`,
    ref: refOf(element),
  };
}

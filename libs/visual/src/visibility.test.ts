import sharp, { type Sharp } from 'sharp';
import { describe, expect, test } from 'vitest';
import { compareImages } from './index.ts';

const [width, height] = [240, 160];
const drawing = (body: string, across = 1) =>
  Buffer.from(
    `<svg width="${width * across}" height="${height}" viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" font-family="sans-serif">${body}</svg>`,
  );
const paper = (fill: string) => `<rect width="${width}" height="${height}" fill="${fill}"/>`;
const page = (body: string, fill = '#fff') => sharp(drawing(paper(fill) + body));
const differs = async (before: Sharp | Promise<Sharp>, after: Sharp | Promise<Sharp>) => {
  const [expected, actual] = await Promise.all(
    [before, after].map(async (image) => (await image).png().toBuffer()),
  );
  return (await compareImages(expected!, actual!, { draw: false })).differs;
};

describe('a photo', () => {
  /** Has detail at every scale and some hard edges, as a photo does. It is twice the page's size. */
  const original = (seed: number) =>
    sharp(
      drawing(`<filter id="scene" x="0" y="0" width="1" height="1">
          <feTurbulence type="fractalNoise" baseFrequency="0.02" numOctaves="7" seed="${seed}"/>
          <feColorMatrix values="2 .4 0 0 -.9  2 0 .4 0 -.9  2 0 0 .4 -.9  0 0 0 0 1"/></filter>
        <rect width="${width}" height="${height}" filter="url(#scene)"/>
        <circle cx="70" cy="60" r="28" fill="#c63" opacity=".7"/>
        <path d="M120 150L170 40L230 150z" fill="#123" opacity=".8"/>`),
      { density: 144 },
    )
      .png()
      .toBuffer();
  const [one, another] = [original(1), original(2)];
  const photo = async (file = one, kernel: 'lanczos3' | 'linear' | 'nearest' = 'lanczos3') =>
    sharp(
      await sharp(await file)
        .resize(width, height, { kernel })
        .toBuffer(),
    );
  const saved = async (image: Sharp, format: 'jpeg' | 'webp', quality: number) =>
    sharp(await image.toFormat(format, { quality }).toBuffer());
  const priced = async (price: string) =>
    (await photo()).composite([
      { input: drawing(`<text x="150" y="130" font-size="14" fill="#fff">${price}</text>`) },
    ]);

  test.for([
    ['jpeg', 90],
    ['jpeg', 60],
    ['webp', 70],
  ] as const)('saved as %s of quality %i is no change', async ([format, quality]) => {
    expect(await differs(photo(), saved(await photo(), format, quality))).toBe(false);
    const first = saved(await photo(), 'jpeg', 80);
    expect(await differs(first, saved(await photo(), format, quality))).toBe(false);
  });

  test.for(['linear', 'nearest'] as const)('scaled by %s is no change', async (kernel) => {
    expect(await differs(photo(), photo(one, kernel))).toBe(false);
  });

  test('that is swapped is a change', async () => {
    expect(await differs(photo(), photo(another))).toBe(true);
  });

  test.for<[string, (image: Sharp) => Sharp]>([
    ['lighter', (image) => image.linear(1, 12)],
    ['grey', (image) => image.greyscale()],
    ['blurred', (image) => image.blur(3)],
  ])('that is %s is a change, also if it was saved again', async ([, edit]) => {
    expect(await differs(photo(), saved(edit(await photo()), 'jpeg', 75))).toBe(true);
  });

  test('with another digit on it changes only there, also if it was saved again', async () => {
    const before = await (await priced('18.90')).png().toBuffer();
    const after = await (await priced('13.90')).jpeg({ quality: 75 }).toBuffer();
    const { regions } = await compareImages(before, after);
    expect(regions).toHaveLength(1);
    expect(regions[0]!.x).toBeGreaterThan(120);
    expect(regions[0]!.y).toBeGreaterThan(85);
  });
});

describe('text', () => {
  const lines = (number: number, size: number, fill = '#222') =>
    ['Two seats are held for you', `under booking ${number} until`, 'the evening of the show']
      .map(
        (line, row) =>
          `<text x="8" y="${size * 1.3 * (row + 1)}" font-size="${size}" fill="${fill}">${line}</text>`,
      )
      .join('');

  /** From three samples a pixel: in grey their mean, and in colour one each, by FreeType's filter. */
  async function smoothed(body: string, way: 'grey' | 'colour') {
    const samples = await sharp(drawing(paper('#fff') + body, 3))
      .removeAlpha()
      .raw()
      .toBuffer();
    const weights =
      way === 'grey' ? [0, 1 / 3, 1 / 3, 1 / 3, 0] : [8, 77, 86, 77, 8].map((w) => w / 256);
    const data = Uint8ClampedArray.from({ length: width * height * 3 }, (_, at) => {
      const channel = at % 3;
      const middle = way === 'grey' ? at - channel + 1 : at;
      return weights.reduce(
        (sum, weight, tap) => sum + weight * (samples[(middle + tap - 2) * 3 + channel] ?? 255),
        0,
      );
    });
    return sharp(data, { raw: { width, height, channels: 3 } });
  }

  test.for([10, 14, 40])('of %i px in grey and in colour is no change', async (size) => {
    const text =
      size < 40 ? lines(482, size) : '<text x="8" y="60" font-size="40">Hill — 482</text>';
    expect(await differs(smoothed(text, 'grey'), smoothed(text, 'colour'))).toBe(false);
  });

  test.for([9, 11, 14])(
    'of %i px with another digit is a change, however smoothed',
    async (size) => {
      for (const number of [462, 432, 402, 492])
        expect(await differs(page(lines(482, size)), page(lines(number, size)))).toBe(true);
      const before = smoothed(lines(482, size), 'grey');
      expect(await differs(before, smoothed(lines(432, size), 'colour'))).toBe(true);
    },
  );

  test.for([
    ['#ff0', '#fff'],
    ['#f00', '#080'],
  ])('in %s on %s, which are about as bright, shows another digit', async ([ink, fill]) => {
    expect(await differs(page(lines(482, 12, ink), fill), page(lines(462, 12, ink), fill))).toBe(
      true,
    );
  });

  test.for(['#555', '#22a', '#822'])('that turns from #222 to %s is a change', async (ink) => {
    expect(await differs(page(lines(482, 13)), page(lines(482, 13, ink)))).toBe(true);
  });
});

describe('a rounded box', () => {
  const box = (more: string, x = 20, radius = 8) =>
    page(`<rect x="${x}" y="20" width="120" height="40" rx="${radius}" ${more}/>`);

  test.for(['fill="#2563eb"', 'fill="none" stroke="#333" stroke-width="2"'])(
    'with %s may have its corners smoothed differently, but not rounder',
    async (look) => {
      expect(await differs(box(look), box(look, 20, 8.5))).toBe(false);
      expect(await differs(box(look), box(`${look} shape-rendering="crispEdges"`))).toBe(false);
      expect(await differs(box(look), box(look, 20, 12))).toBe(true);
    },
  );

  test.for(['#2563eb', '#f3f4f6'])('of %s that moves by 2 pixels is a change', async (fill) => {
    expect(await differs(box(`fill="${fill}"`), box(`fill="${fill}"`, 22))).toBe(true);
  });
});

test('a pale fill that changes over a large area is a change, also in a JPEG', async () => {
  const card = (fill: string) => page('<text x="20" y="40" font-size="14">Totals</text>', fill);
  expect(await differs(card('#fff'), card('#fcfcfc'))).toBe(true);
  expect(await differs(card('#f3f4f6'), card('#eff6ff'))).toBe(true);
  expect(await differs(card('#fff'), sharp(await card('#f9f9f9').jpeg().toBuffer()))).toBe(true);
});

test('a hole is a change, though it shows the same white', async () => {
  expect(await differs(page(''), sharp(drawing('')))).toBe(true);
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { compareImages, paintMasks, prepareMockup } from './index.ts';

const svg = (body: string, width = 200, height = 100) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><rect width="100%" height="100%" fill="#fff"/>${body}</svg>`,
    ),
  )
    .png()
    .toBuffer();
const box = (x: number, y: number, fill = '#246', more = '') =>
  `<rect x="${x}" y="${y}" width="60" height="24" rx="4" fill="${fill}" ${more}/>`;
const digit = (value: number) =>
  `<text x="9" y="20" font-family="sans-serif" font-size="9" fill="#ccc">1${value}</text>`;
const compare = async (before: string, after: string, options = {}) =>
  compareImages(await svg(before), await svg(after), options);

const pairs = join(import.meta.dirname, '../../../../shared/data/visual');
describe.skipIf(!existsSync(pairs))("Playwright's pairs (needs ../shared/data/visual)", () => {
  test('are all judged right', async () => {
    const verdicts = [];
    for (const name of readdirSync(pairs, { recursive: true }) as string[]) {
      if (!name.endsWith('-actual.png')) continue;
      const read = (side: string) => readFileSync(join(pairs, name.replace('-actual', side)));
      const { differs } = await compareImages(read('-expected'), read('-actual'));
      verdicts.push({ name, isRight: differs === name.startsWith('should-fail') });
    }
    expect(verdicts.filter(({ isRight }) => !isRight)).toEqual([]);
    expect(verdicts).toHaveLength(21);
  });
});

test.each([
  ['a move by one pixel', box(20, 20), box(21, 20)],
  ['a slightly different fill', box(20, 20, '#2563eb'), box(20, 20, '#2a68f0')],
  ['a faint panel that is gone', box(20, 20, '#fafafa'), ''],
  [
    'a thin border between light and dark, which could be taken for smoothing',
    box(20.5, 20.5, '#000', 'stroke="#777"'),
    box(20.5, 20.5, '#000', 'stroke="#c33"'),
  ],
  ['a pale digit in small print', digit(8), digit(6)],
  ['a dot', '', '<rect x="9" y="9" width="1" height="1" fill="#888"/>'],
])('%s is a change', async (_what, before, after) => {
  expect((await compare(before, after)).differs).toBe(true);
});

test('noise of a few levels everywhere, and a curve smoothed differently, are no change', async () => {
  const clean = await svg(`<rect width="200" height="100" fill="#ccc"/>${box(20, 20)}`);
  const { data, info } = await sharp(clean).raw().toBuffer({ resolveWithObject: true });
  let seed = 7;
  for (let at = 0; at < data.length; at++) {
    seed = (seed * 48_271) % 0x7f_ff_ff_ff;
    if (at % 4 < 3) data[at] += (seed % 7) - 3;
  }
  const noisy = await sharp(data, { raw: info }).png().toBuffer();
  expect(await compareImages(clean, noisy)).toMatchObject({ differs: false, ratio: 0 });
  const circle = (x: number) => `<circle cx="${x}" cy="50" r="30"/>`;
  expect((await compare(circle(50), circle(50.1))).differs).toBe(false);
});

test('regions are outlined apart, and the same change has one signature wherever it is', async () => {
  const two = await compare('', box(10, 10) + box(120, 60));
  expect(two.regions).toEqual([
    { x: 10, y: 10, width: 60, height: 24 },
    { x: 120, y: 60, width: 60, height: 24 },
  ]);
  const signatureOf = async (x: number, fill: string) =>
    (await compare(box(x, 10), box(x, 10, fill))).signature;
  expect(await signatureOf(10, 'red')).toBe(await signatureOf(97, 'red'));
  expect(await signatureOf(10, 'red')).not.toBe(await signatureOf(10, 'green'));
});

test('masks and a threshold excuse what they cover, and never a new size', async () => {
  const area = { x: 10, y: 10, width: 60, height: 24 };
  expect((await compare('', box(10, 10), { masks: [area] })).differs).toBe(false);
  expect((await compare('', box(12, 10), { masks: [area] })).differs).toBe(true);
  expect((await compare('', box(10, 10), { threshold: 0.1 })).differs).toBe(false);
  expect(
    await compareImages(await svg(''), await svg('', 200, 101), { threshold: 1 }),
  ).toMatchObject({ differs: true, resized: { to: { height: 101 } } });

  const painted = await paintMasks(await svg(box(10, 10)), [area]);
  const narrower = await paintMasks(await svg(''), [{ ...area, width: 40 }]);
  expect((await compareImages(painted, narrower)).differs).toBe(false);
  expect((await compareImages(painted, await svg(''))).differs).toBe(true);
  const spread = await paintMasks(await svg(''), [{ x: 0, y: 0, width: 200, height: 100 }]);
  expect((await compareImages(painted, spread)).differs).toBe(true);
});

test('the way that an image is saved makes no difference', async () => {
  const plain = await svg(box(10, 10, '#444'));
  for (const saved of [
    sharp(plain).removeAlpha().png({ progressive: true }),
    sharp(plain).toColourspace('b-w').png(),
    sharp(plain).toColourspace('rgb16').png(),
    sharp(plain).png({ palette: true }),
    sharp(plain).webp({ lossless: true }),
  ])
    expect((await compareImages(plain, await saved.toBuffer())).differs).toBe(false);
  const mockup = await prepareMockup(await svg('', 400, 200), 200);
  expect(await sharp(mockup).metadata()).toMatchObject({ width: 200, height: 100 });
});

test('what is no image, damaged or too large is refused, even against itself', async () => {
  const good = await svg(box(10, 10));
  const cut = good.subarray(0, 200);
  const refusal = (a: Buffer, b = good) =>
    compareImages(a, b).then(
      () => 'accepted',
      ({ message }) => message,
    );
  expect(await refusal(Buffer.from('<svg/>'))).toContain('not a PNG, JPEG or WebP');
  expect(await refusal(Buffer.alloc(0))).toContain('not a PNG, JPEG or WebP');
  expect(await refusal(cut)).toContain('damaged');
  expect(await refusal(cut, cut)).toContain('damaged');
  expect(await refusal(Buffer.concat([good, Buffer.alloc(20e6)]))).toContain('larger than 20 MB');
  expect(await refusal(await svg('', 20_000, 1), await svg('', 1, 20_000))).toContain(
    '40 million pixels',
  );
});

// Two files of one photo, which a browser then draws at `size`.
import sharp from 'sharp';

export const size = { width: 300, height: 200 };

const fitted = (photo, scale = 1, kernel = 'lanczos3') =>
  sharp(photo)
    .flatten({ background: 'white' })
    .resize(Math.round(size.width * scale), Math.round(size.height * scale), { kernel });
const png = (image) => image.png().toBuffer();
const jpeg = (image, quality) => image.jpeg({ quality }).toBuffer();
const webp = (image, quality) => image.webp({ quality }).toBuffer();
const overlay = (body) => [
  { input: Buffer.from(`<svg width="${size.width}" height="${size.height}">${body}</svg>`) },
];
const price = (text) =>
  overlay(
    `<text x="130" y="100" font-family="sans-serif" font-size="14" fill="#fff" stroke="#000" stroke-width="2" paint-order="stroke">${text}</text>`,
  );
const spot = overlay('<circle cx="170" cy="80" r="4" fill="#e2c"/>');

/** Gives each pair of files with its kind. */
export async function photoEdits(photo, other) {
  const plain = await png(fitted(photo));
  const again = () => sharp(plain);
  const saved = await jpeg(again(), 85);
  const moved = again().extend({ left: 2, extendWith: 'copy' });
  const kinds = {
    'same/photo encoded again': [
      [plain, jpeg(again(), 90)],
      [plain, jpeg(again(), 75)],
      [plain, jpeg(again(), 50)],
      [plain, webp(again(), 80)],
      [plain, webp(again(), 50)],
      [saved, jpeg(sharp(saved), 70)],
      [saved, webp(again(), 75)],
      [jpeg(again(), 80), jpeg(again(), 60)],
      [plain, again().avif({ quality: 60, effort: 0 }).toBuffer()],
    ],
    'same/photo scaled again': [
      [plain, png(fitted(photo, 1, 'linear'))],
      [plain, png(fitted(photo, 1, 'mitchell'))],
      [plain, png(fitted(photo, 2))],
      [plain, png(fitted(photo, 0.8))],
      [plain, png(fitted(await png(fitted(photo, 1.5)), 1, 'nearest'))],
      [png(fitted(photo, 1.3)), png(fitted(photo, 3))],
      [saved, jpeg(fitted(photo, 1.5), 80)],
    ],
    'changed/photo swapped': [
      [plain, png(fitted(other))],
      [saved, jpeg(again().flop(), 85)],
    ],
    'changed/photo edited and encoded again': [
      [saved, jpeg(again().composite(spot), 75)],
      [jpeg(again().composite(price('$18.90')), 85), jpeg(again().composite(price('$13.90')), 75)],
      [saved, jpeg(again().linear(1, 16), 75)],
      [saved, jpeg(again().toColourspace('srgb').linear([1, 1, 0.8], [12, 0, 0]), 75)],
      [saved, jpeg(again().blur(3), 75)],
      [saved, jpeg(sharp(await png(moved)).extract({ left: 0, top: 0, ...size }), 75)],
    ],
  };
  const pairs = Object.entries(kinds).flatMap(([kind, all]) => all.map((pair) => [kind, pair]));
  return Promise.all(pairs.map(async ([kind, pair]) => [kind, await Promise.all(pair)]));
}

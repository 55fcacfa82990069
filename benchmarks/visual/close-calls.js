// Pairs that lie near the comparison's limits, each on a page of its own.
import sharp from 'sharp';
import { size } from './photo-edits.js';

const fonts = ['Liberation Sans', 'Liberation Serif', 'DejaVu Sans'];
const digits = ['86', '38', '08', '56', '17', '98', '60', '23'];
const qualities = [
  [90, 80],
  [90, 60],
  [80, 70],
];

async function shot(page, body, { width, height } = { width: 260, height: 90 }) {
  await page.setContent(`<body style="margin: 20px">${body}`);
  return page.screenshot({ clip: { x: 0, y: 0, width, height } });
}

/** The browser draws the text over the photo, so only the photo is encoded again. */
async function* captionPairs(page, photo, seed) {
  const fitted = sharp(photo).flatten({ background: 'white' }).resize(size);
  for (const [index, pixels] of [12, 14, 16].entries()) {
    const turn = seed * 3 + index;
    const area = { left: 20 + ((turn * 67) % 220), top: 15 + ((turn * 41) % 150) };
    const behind = await fitted.toBuffer();
    const grey = sharp(behind)
      .extract({ ...area, width: 30, height: 16 })
      .greyscale();
    const levels = await grey.raw().toBuffer();
    const ink = levels.reduce((sum, level) => sum + level) / levels.length > 150 ? '#000' : '#fff';
    const captioned = async (quality, digit) => {
      const file = await sharp(behind).jpeg({ quality }).toBuffer();
      return shot(
        page,
        `<div style="position: relative"><img src="data:image/jpeg;base64,${file.toString('base64')}">
          <span style="position: absolute; left: ${area.left}px; top: ${area.top}px; color: ${ink}; font: ${pixels}px '${fonts[turn % 2]}'">$3${digit}</span></div>`,
        { width: size.width + 40, height: size.height + 40 },
      );
    };
    const [first, second] = qualities[(seed + index) % qualities.length];
    const [from, to] = digits[turn % digits.length];
    const before = await captioned(first, from);
    yield ['changed/digit over a photo encoded again', before, await captioned(second, to)];
    yield ['same/text over a photo encoded again', before, await captioned(second, from)];
  }
}

export async function* closeCalls({ grey }, photos, seed) {
  for (const [index, photo] of photos.entries()) yield* captionPairs(grey, photo, 2 * seed + index);
  const pair = async (kind, bodies) => [
    `changed/${kind}`,
    await shot(grey, bodies[0]),
    await shot(grey, bodies[1]),
  ];
  const font = fonts[seed % fonts.length];
  for (const colour of ['#e5e7eb', '#eee'])
    yield pair(
      'pale border dashed or dotted',
      ['solid', seed % 2 ? 'dashed' : 'dotted'].map(
        (style) =>
          `<div style="width: ${60 + seed * 13}px; height: ${20 + seed}px; border: 1px ${style} ${colour}"></div>`,
      ),
    );
  for (const colours of [
    ['#333', '#444'],
    ['#6b7280', '#7b8290'],
    ['#333', '#335'],
  ])
    yield pair(
      'slight text colour',
      colours.map(
        (colour) =>
          `<p style="font: ${12 + (seed % 5)}px '${font}'; color: ${colour}">Overdue since ${seed} May</p>`,
      ),
    );
  yield pair(
    'pale punctuation of 8 px',
    ['.', ','].map(
      (mark) =>
        `<p style="font: 8px '${font}'; color: ${seed % 2 ? '#aaa' : '#bbb'}">${seed}${mark}250</p>`,
    ),
  );
}

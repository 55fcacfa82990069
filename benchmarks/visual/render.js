// Renders the set of pairs. Each pair's label follows from how it was made.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import which from 'which';
import { installApps } from '../speed/apps.js';
import { edit, edits } from './page-edits.js';
import { halves } from './pages.js';
import { photoEdits, size } from './photo-edits.js';

const viewport = { width: 1100, height: 700 };

/** Chromium smooths text as fontconfig says, and as its own flags do. */
const smoothings = {
  grey: ['none', '--disable-lcd-text'],
  rgb: ['rgb', '--enable-lcd-text'],
  bgr: ['bgr', '--enable-lcd-text'],
};

function launch(folder, [order, ...args]) {
  const file = join(folder, `fonts-${order}.conf`);
  writeFileSync(
    file,
    `<fontconfig><include>/etc/fonts/fonts.conf</include><match target="font">
      <edit name="rgba" mode="assign"><const>${order}</const></edit></match></fontconfig>`,
  );
  return chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell'),
    args,
    env: { ...process.env, FONTCONFIG_FILE: file },
  });
}

async function open(browser, url) {
  const page = await browser.newPage({ viewport });
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.addStyleTag({
    content: '* { transition: none !important; caret-color: transparent !important }',
  });
  let [last, now] = [undefined, await page.screenshot()];
  while (!last?.equals(now)) [last, now] = [now, await page.screenshot()];
  return page;
}

const cut = (png, area) => sharp(png).extract(area).png().toBuffer();

async function pixelsApart(before, after, levels) {
  const [old, now] = await Promise.all(
    [before, after].map((png) => sharp(png).removeAlpha().raw().toBuffer()),
  );
  let count = 0;
  for (let at = 0; at < old.length; at += 3)
    if ([at, at + 1, at + 2].some((byte) => Math.abs(old[byte] - now[byte]) >= levels)) count++;
  return count;
}

function around({ x, y, width, height }) {
  const [left, top] = [x, y].map((start) => Math.max(0, Math.floor(start) - 40));
  return {
    x: left,
    y: top,
    width: Math.min(viewport.width - left, Math.ceil(width) + 80),
    height: Math.min(viewport.height - top, Math.ceil(height) + 80),
  };
}

/** A quarter of a page at a time, so that one false alarm doesn't hide the rest. */
async function* quarters(kind, before, after) {
  const [width, height] = [viewport.width / 2, viewport.height / 2];
  for (const left of [0, width])
    for (const top of [0, height]) {
      const area = { left, top, width, height };
      yield [kind, await cut(before, area), await cut(after, area)];
    }
}

/** SVG-Edit orders its tools by chance, so two of its tabs may show different things. */
const layoutOf = (page) =>
  page
    .locator('[title]')
    .evaluateAll((all) => all.map((one) => one.title + one.getBoundingClientRect().y).join());

async function* smoothedPairs({ grey, rgb, bgr }) {
  const plain = await grey.screenshot();
  for (const page of [rgb, bgr])
    if ((await layoutOf(page)) === (await layoutOf(grey)))
      yield* quarters('same/text in grey and in colour', plain, await page.screenshot());
  // With less colour than this, thin coloured borders turn dull, which a person sees.
  const saved = await sharp(plain).jpeg({ quality: 90, chromaSubsampling: '4:4:4' }).toBuffer();
  yield* quarters('same/whole screen saved as JPEG', plain, saved);
  await grey.evaluate(() => {
    const rounded = [...document.querySelectorAll('*')]
      .map((element) => ({ style: element.style, radius: getComputedStyle(element).borderRadius }))
      .filter(({ radius }) => /^[1-9][\d.]*px$/.test(radius));
    for (const { style, radius } of rounded) style.borderRadius = `calc(${radius} + 0.5px)`;
    globalThis.undoEdit = () =>
      rounded.forEach(({ style, radius }) => (style.borderRadius = radius));
  });
  yield* quarters('same/corners smoothed differently', plain, await grey.screenshot());
}

async function* editedPairs({ grey, rgb }) {
  let turn = 0;
  for (const [kind, all] of Object.entries(edits))
    for (const one of all) {
      turn++;
      const box = await grey.evaluate(edit, { ...one, turn, side: 0 });
      if (!box) continue;
      const clip = around(box);
      const before = await grey.screenshot({ clip });
      await grey.evaluate(edit, { ...one, turn, side: 1 });
      const after = await grey.screenshot({ clip });
      // A box's own children may cover the edit.
      if ((await pixelsApart(before, after, 3)) < (one.on === 'box' ? 20 : 1)) continue;
      yield [`changed/${kind}`, before, after];
      if (!one.texts || turn % 2 === 0) continue;
      await rgb.evaluate(edit, { ...one, turn, side: 1 });
      yield ['changed/text changed and smoothed in colour', before, await rgb.screenshot({ clip })];
    }
}

/** Shows an image file over the page, and takes a picture of it with its surroundings. */
async function show(page, file) {
  const box = { x: 61, y: 83, ...size };
  await page.evaluate(
    async ({ source, x, y, width, height }) => {
      globalThis.undoEdit?.();
      const image = new Image();
      image.src = source;
      image.style.cssText = `position: fixed; z-index: 99999; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
      await image.decode();
      document.body.append(image);
      globalThis.undoEdit = () => image.remove();
    },
    { source: `data:image/png;base64,${file.toString('base64')}`, ...box },
  );
  return page.screenshot({ clip: around(box) });
}

async function* photoPairs({ grey }, photos) {
  for (const [photo, other] of [photos, photos.toReversed()])
    for (const [kind, [before, after]] of await photoEdits(photo, other))
      yield [kind, await show(grey, before), await show(grey, after)];
}

/** The same rounded boxes, drawn by Chromium's CSS and by Cairo. */
async function* cornerPairs({ grey }, seed) {
  for (const [index, border] of [0, 1, 2].entries()) {
    const radius = [3, 4, 6, 8, 12, 20][(seed + index * 2) % 6];
    const colour = ['#111', '#2563eb', '#ccc', '#d33'][(seed + index) % 4];
    const fill = border ? '#fff' : colour;
    await grey.setContent(
      `<body style="margin: 20px"><div style="box-sizing: border-box; width: 120px; height: 40px; background: ${fill}; border: ${border}px solid ${colour}; border-radius: ${radius}px">`,
    );
    const drawn = `<svg width="160" height="80"><rect width="160" height="80" fill="#fff"/>
      <rect x="${20 + border / 2}" y="${20 + border / 2}" width="${120 - border}" height="${40 - border}" rx="${radius - border / 2}" fill="${fill}" stroke="${colour}" stroke-width="${border}"/></svg>`;
    yield [
      'same/corners smoothed differently',
      await grey.screenshot({ clip: { x: 0, y: 0, width: 160, height: 80 } }),
      await sharp(Buffer.from(drawn)).png().toBuffer(),
    ];
  }
}

/** The apps have little text that is large, or in strong colours. */
async function* headlinePairs({ grey, rgb }, seed) {
  const fonts = ['Liberation Sans', 'DejaVu Sans', 'Liberation Serif', 'DejaVu Sans Mono'];
  const colours = [
    ['#000', '#fff'],
    ['#fff', '#123'],
    ['#00e', '#fff'],
    ['#fff', '#d22'],
    ['#0f0', '#000'],
  ];
  for (const [index, [ink, paper]] of colours.entries()) {
    const font = `${13 + ((seed * 5 + index * 7) % 36)}px '${fonts[(seed + index) % 4]}'`;
    const shots = [];
    for (const page of [grey, rgb]) {
      await page.setContent(
        `<body style="font: ${font}; color: ${ink}; background: ${paper}">Hill booking 482 <b>ILLINOIS held</b><br><i>for you</i> — WWW`,
      );
      shots.push(await page.screenshot({ clip: { x: 0, y: 0, width: 900, height: 140 } }));
    }
    yield ['same/headlines in grey and in colour', ...shots];
  }
}

/** The same letters in the same places, drawn in colour by Chromium and in grey by Cairo. */
async function* letterPairs({ rgb }, seed) {
  const words = (await rgb.innerText('body')).replaceAll(/[^a-z\d]/gi, '') + '0123456789';
  for (const [index, font] of ['Liberation Sans', 'DejaVu Sans', 'Liberation Serif'].entries()) {
    const pixels = 12 + ((seed + index * 3) % 9);
    const [ink, paper] = (seed + index) % 3 ? ['#222', '#fff'] : ['#fff', '#246'];
    const letters = Array.from({ length: 60 }, (_, at) => {
      const place = `x="${10 + (at % 20) * (pixels - 2)}" y="${25 + Math.floor(at / 20) * 24}"`;
      return `<text ${place}>${words[at % words.length]}</text>`;
    });
    const drawn = `<svg width="400" height="90" font-family="${font}" font-size="${pixels}" fill="${ink}">
      <rect width="400" height="90" fill="${paper}"/>${letters.join('')}</svg>`;
    await rgb.setContent(`<body style="margin: 0">${drawn}`);
    yield [
      'same/text hinted by another renderer',
      await sharp(Buffer.from(drawn)).png().toBuffer(),
      await rgb.screenshot({ clip: { x: 0, y: 0, width: 400, height: 90 } }),
    ];
  }
}

/** Writes `HALF/LABEL/KIND/NAME-expected.png` and `-actual.png`. Pairs of equal pixels are left out. */
export async function render(folder, photoFolder) {
  installApps();
  mkdirSync(folder, { recursive: true });
  const browsers = await Promise.all(Object.values(smoothings).map((one) => launch(folder, one)));
  let seed = 0;
  try {
    for (const [half, pages] of Object.entries(halves))
      for (const [name, [serve, path, photos]] of Object.entries(pages)) {
        seed++;
        const app = await serve();
        try {
          const [grey, rgb, bgr] = await Promise.all(
            browsers.map((browser) => open(browser, app.url + path)),
          );
          const tabs = { grey, rgb, bgr };
          const files = photos.map((photo) => readFileSync(join(photoFolder, photo)));
          let count = 0;
          for (const pairs of [
            smoothedPairs(tabs),
            editedPairs(tabs),
            photoPairs(tabs, files),
            cornerPairs(tabs, seed),
            letterPairs(tabs, seed),
            headlinePairs(tabs, seed),
          ])
            for await (const [kind, before, after] of pairs) {
              if ((await pixelsApart(before, after, 1)) === 0) continue;
              const start = join(folder, half, kind, `${name}-${++count}`);
              mkdirSync(join(folder, half, kind), { recursive: true });
              writeFileSync(`${start}-expected.png`, before);
              writeFileSync(`${start}-actual.png`, after);
            }
          await Promise.all(Object.values(tabs).map((tab) => tab.close()));
          console.log(`${half}, ${name}: ${count} pairs`);
        } finally {
          await app.close();
        }
      }
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
}

// Times the comparison of a 1280×800 pair, against the usual way: pngjs and pixelmatch on the main thread.
import { availableParallelism, loadavg } from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { compareImages } from '../../libs/visual/src/index.ts';

const rounds = 30;
const [width, height] = [1280, 800];

/** A page of text, with a header. `shift` moves everything below that. */
function page({ price = '18.90', shift = 0 } = {}) {
  const rows = Array.from({ length: 26 }, (_, row) => {
    const y = 100 + shift + row * 26;
    return `<rect x="24" y="${y - 18}" width="1232" height="26" fill="${row % 2 ? '#fff' : '#f3f4f6'}"/>
      <text x="40" y="${y}">Order ${1000 + row * 37}: ${'two tickets for the evening show, row F. '.repeat(3)}</text>
      <text x="1180" y="${y}">${row === 9 ? price : `${row + 11}.50`}</text>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="14">
    <rect width="100%" height="100%" fill="#fff"/><rect width="100%" height="60" fill="#234"/>${rows.join('')}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
}

function usualWay(expected, actual, draw) {
  const [before, after] = [PNG.sync.read(expected), PNG.sync.read(actual)];
  const diff = draw ? new PNG({ width, height }) : undefined;
  const changed = pixelmatch(before.data, after.data, diff?.data, width, height);
  return { differs: changed > 0, diff: diff && PNG.sync.write(diff) };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Takes turns, so that a busy machine slows both alike. */
async function race(ways) {
  const results = ways.map(() => ({ times: [], stalls: [] }));
  for (let round = -3; round < rounds; round++) {
    for (const [index, way] of ways.entries()) {
      const delays = monitorEventLoopDelay({ resolution: 1 });
      delays.enable();
      await sleep(5);
      const began = performance.now();
      if (!(await way()).differs) throw new Error('The change was missed');
      const ms = performance.now() - began;
      await sleep(5);
      delays.disable();
      if (round < 0) continue;
      results[index].times.push(ms);
      results[index].stalls.push(delays.max / 1e6);
    }
  }
  return results.map(({ times, stalls }) => ({ ms: median(times), stall: median(stalls) }));
}

console.log(
  `${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, median of ${rounds}`,
);
const expected = await page();
for (const [what, change] of Object.entries({
  'One digit changed': { price: '18.80' },
  'The whole page moved': { shift: 8 },
})) {
  const actual = await page(change);
  for (const draw of [false, true]) {
    const [ours, usual] = await race([
      () => compareImages(expected, actual, { draw }),
      () => usualWay(expected, actual, draw),
    ]);
    console.log(
      `${what}, ${draw ? 'with' : 'without'} a diff image: ${ours.ms.toFixed(0)} ms against ${usual.ms.toFixed(0)} ms, ` +
        `ratio ${(ours.ms / usual.ms).toFixed(2)}. Longest stall of the event loop: ${ours.stall.toFixed(0)} ms against ${usual.stall.toFixed(0)} ms`,
    );
  }
}

const huge = await sharp({
  create: { width: 12_000, height: 12_000, channels: 3, background: '#fff' },
})
  .png()
  .toBuffer();
for (const [what, file] of Object.entries({
  '144 million pixels': huge,
  'A file that is cut short': expected.subarray(0, expected.length >> 1),
})) {
  const began = performance.now();
  const answer = await compareImages(expected, file).then(
    () => 'NOT refused',
    (error) => `refused: ${error.message}`,
  );
  console.log(`${what}, ${(performance.now() - began).toFixed(1)} ms, ${answer}`);
}

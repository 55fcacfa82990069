// Measures the visual comparison: its speed, or with `--photos` how often it is right.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareImages } from '../libs/visual/src/index.ts';
import { halves } from './visual/pages.js';
import { render } from './visual/render.js';
import { score } from './visual/score.js';

const { values } = parseArgs({
  options: {
    photos: { type: 'string' },
    set: { type: 'string', default: join(import.meta.dirname, '../.cache/visual-pairs') },
    half: { type: 'string', multiple: true, default: Object.keys(halves) },
  },
});

if (values.photos === undefined) await import('./visual/speed.js');
else {
  if (!existsSync(values.set)) {
    // Half a set would be scored as if it were whole.
    const unfinished = `${values.set}.part`;
    rmSync(unfinished, { recursive: true, force: true });
    await render(unfinished, values.photos);
    renameSync(unfinished, values.set);
  }
  for (const half of values.half) {
    const { rows, wrong } = await score(join(values.set, half), compareImages);
    console.log(`\n${half}`);
    console.table(rows);
    console.log(`Judged wrong, in ${join(values.set, half)}:\n${wrong.join('\n')}`);
  }
}

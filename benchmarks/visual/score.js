// Judges the rendered pairs, next to pixelmatch with its defaults, where any pixel is a difference.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pixelmatch from 'pixelmatch';
import sharp from 'sharp';

async function pixelmatchDiffers(files) {
  const [before, after] = await Promise.all(
    files.map((file) => sharp(file).ensureAlpha().raw().toBuffer({ resolveWithObject: true })),
  );
  return pixelmatch(before.data, after.data, undefined, before.info.width, before.info.height) > 0;
}

/** `folder` is one half of the set. */
export async function score(folder, compareImages) {
  const rows = {};
  const wrong = [];
  for (const label of ['same', 'changed'])
    for (const kind of readdirSync(join(folder, label)))
      for (const name of readdirSync(join(folder, label, kind))) {
        if (!name.endsWith('-actual.png')) continue;
        const files = ['-expected', '-actual'].map((side) =>
          readFileSync(join(folder, label, kind, name.replace('-actual', side))),
        );
        const { differs } = await compareImages(...files, { draw: false });
        const [ours, theirs] = [differs, await pixelmatchDiffers(files)].map(
          (verdict) => verdict === (label === 'changed'),
        );
        for (const title of [`${label}: all`, `${label}: ${kind}`]) {
          const row = (rows[title] ??= { pairs: 0, right: 0, 'pixelmatch right': 0 });
          row.pairs++;
          row.right += Number(ours);
          row['pixelmatch right'] += Number(theirs);
        }
        if (!ours) wrong.push(join(label, kind, name));
      }
  return { rows, wrong };
}

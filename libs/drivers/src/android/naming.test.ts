import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { targetSchema } from '@matinee/steps';
import { describe, expect, test } from 'vitest';
import { namingOf } from './naming.ts';
import { resolve } from './query.ts';
import { descendantsOf, isShown, parseScreen } from './tree.ts';
import { isActionable } from './views.ts';

const folder = join(import.meta.dirname, '../../../../../shared/data/android');
const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.xml')) : [];

describe.skipIf(files.length === 0)('real screens (needs ../shared/data/android)', () => {
  test("each actionable element's target finds it and no other, or there is said to be none", () => {
    const counts = { unique: 0, several: 0, none: 0 };
    for (const file of files) {
      const screen = parseScreen(readFileSync(join(folder, file), 'utf8'));
      for (const view of screen.views.filter((each) => isShown(each) && isActionable(each))) {
        const { target, uniqueness } = namingOf(screen, view);
        counts[uniqueness] += 1;
        const paths = resolve(screen, targetSchema.parse(target)).picked.map(({ path }) => path);
        const marks = [
          view.id,
          ...[view, ...descendantsOf(view)].flatMap((part) => [part.text, part.description]),
        ];
        const isRight = uniqueness === 'none' ? marks.join('') === '' : paths.join() === view.path;
        expect([file, view.path, target, isRight]).toEqual([file, view.path, target, true]);
      }
    }
    console.log(counts);
    expect(counts.unique).toBeGreaterThan(3 * (counts.several + counts.none));
  });
});

test('a tree that was cut short is refused, as what it lacks would count as hidden', () => {
  const whole = '<hierarchy><node text="a &amp; b" bounds="[0,0][9,9]"/><node/></hierarchy>';
  expect(parseScreen(whole).views.map(({ text }) => text)).toEqual(['a & b', '']);
  expect(() => parseScreen(whole.slice(0, -12))).toThrow('cut short');
  expect(() => parseScreen('<html></html>')).toThrow('no <hierarchy>');
});

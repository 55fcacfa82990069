import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const source = join(import.meta.dirname, '../src');

/** What each folder may import besides itself. */
const below: Record<string, string[]> = {
  'index.ts': ['hub', 'engines', 'android'],
  hub: ['engines', 'backends', 'android', 'web', 'network', 'base'],
  engines: ['backends', 'android', 'web', 'network', 'base'],
  backends: ['web', 'network', 'base'],
  android: ['network', 'base'],
  web: ['base'],
  network: ['base'],
  base: [],
};

test('imports go one way between the layers', () => {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' });
  const layerOf = (file: string) => file.split(sep)[0]!;
  const wrong = files
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      [...readFileSync(join(source, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
        .map(([, path]) => join(dirname(file), path!))
        .filter((path) => ![layerOf(file), ...below[layerOf(file)]!].includes(layerOf(path)))
        .map((path) => `${file} imports ${path}`),
    );
  expect(wrong).toEqual([]);
  expect(readdirSync(source).toSorted()).toEqual(Object.keys(below).toSorted());
});

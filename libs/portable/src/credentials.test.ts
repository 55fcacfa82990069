import { expect, test } from 'vitest';
import { secretNamer } from './credentials.ts';

test('each of very many credentials gets a name of its own, which no test uses', () => {
  const name = secretNamer([{ name: 'A', steps: [{ type: 'goto', url: '/{{secret.KEY_2}}' }] }]);
  const names = Array.from({ length: 100_000 }, (_unused, index) => name('KEY', `value ${index}`));
  expect(names.slice(0, 3)).toEqual(['{{secret.KEY}}', '{{secret.KEY_3}}', '{{secret.KEY_4}}']);
  expect(new Set(names).size).toBe(names.length);
  expect(name('KEY', 'value 1')).toBe(names[1]);
});

import { expect, test } from 'vitest';
import { RecentMap } from './recent-map.ts';

test('drops the entry that was set longest ago', () => {
  const dropped = [];
  const map = new RecentMap<number>(2, (value) => dropped.push(value));
  map.set('a', 1).set('b', 2).set('a', 3).set('c', 4);
  expect([[...map.values()], dropped]).toEqual([[3, 4], [2]]);
});

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PendingScripts } from './navigation.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const tab = {};
const url = 'http://shop.test/first.js';

function arrived(agoMs: number) {
  const scripts = new PendingScripts();
  scripts.add('request', { url, from: 'http://shop.test/', tab });
  scripts.end('request', true);
  vi.advanceTimersByTime(agoMs);
  return scripts;
}

test('a step that comes just after a script has arrived waits for it, briefly', () => {
  const scripts = arrived(200);
  expect(scripts.of({})).toBeUndefined();
  expect(scripts.of(tab)).toBe(url);
  vi.advanceTimersByTime(50);
  expect(scripts.of(tab)).toBeUndefined();
});

test('a script that arrived long ago holds nothing up', () => {
  expect(arrived(400).of(tab)).toBeUndefined();
});

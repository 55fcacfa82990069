import { tell } from './messages.ts';

/** Many pages wrap a built-in and do no harm, so each is judged by what it does. */
const trials: Record<string, () => boolean> = {
  'Array.prototype.filter': () => [1, 2].filter((one) => one > 1).length === 1,
  'Array.prototype.includes': () => [1].includes(1) && ![1].includes(2),
  'Array.prototype.map': () => [1].map((one) => one + 1)[0] === 2,
  'Array.prototype.toJSON': () => !('toJSON' in []),
  'Array.from': () => Array.from(new Set([1, 2]))[1] === 2,
  'String.prototype.trim': () => ' a '.trim() === 'a',
  'String.prototype.includes': () => 'ab'.includes('b') && !'ab'.includes('c'),
  JSON: () => JSON.stringify(JSON.parse('{"a":[1]}')) === '{"a":[1]}',
  Map: () => new Map([[1, 2]]).get(1) === 2,
  Promise: () => typeof Promise.resolve === 'function',
  getBoundingClientRect: () => document.createElement('p').getBoundingClientRect().width === 0,
};

function passes(trial: (() => boolean) | undefined): boolean {
  try {
    return trial?.() ?? true;
  } catch {
    return false;
  }
}

/** Our scripts share the page's built-ins here, and would give wrong answers with broken ones. */
export function checkBuiltIns(): void {
  for (const name in trials) {
    if (passes(trials[name])) continue;
    const because = `The page has replaced ${name}`;
    return tell({ kind: 'lacks', capability: 'isolated world', because });
  }
}

import { allSteps, type Step } from './catalogue.ts';
import { stepsOf, type Test } from './document.ts';

/** The key written in a step. `press` calls it `stepKey`, because its `key` is the one to press. */
export function writtenKey(step: Step): string | undefined {
  return step.type === 'press' ? step.stepKey : step.key;
}

export function withKey<Given extends Step>(step: Given, key: string | undefined): Given {
  return { ...step, [step.type === 'press' ? 'stepKey' : 'key']: key };
}

export function newKey(): string {
  // A studio that is reached over plain HTTP has no `crypto.randomUUID`.
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return random.toString(16).padStart(8, '0');
}

const encoder = new TextEncoder();

/** FNV-1a. Stored baselines depend on these values, and the studio computes them too. */
export function hashText(text: string): number {
  let hash = 0x81_1c_9d_c5;
  for (const byte of encoder.encode(text)) hash = Math.imul(hash ^ byte, 0x01_00_01_93);
  return hash >>> 0;
}

function inFieldOrder(_field: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function derivedKey(step: Step): string {
  const target = JSON.stringify('target' in step ? (step.target ?? null) : null, inFieldOrder);
  return `${step.type}-${hashText(target).toString(36)}`;
}

/** Each step's key: the written one, else its name, else a hash, with its place among equals. */
export function stepKeys(test: Test): Map<Step, string> {
  const keys = new Map<Step, string>();
  const seen = new Map<string, number>();
  for (const step of allSteps(stepsOf(test))) {
    const key = writtenKey(step) ?? step.name ?? derivedKey(step);
    let place = seen.get(key) ?? 0;
    let unique = key;
    // A name can itself end in "#2".
    while (seen.has(unique)) unique = `${key}#${++place}`;
    seen.set(key, place).set(unique, 1);
    keys.set(step, unique);
  }
  return keys;
}

import type { Step, Target } from '@matinee/steps';

const inOrder = (_key: string, value: unknown): unknown =>
  value !== null && typeof value === 'object'
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function containerOf(step: Step): Target | undefined {
  const needsIt =
    step.type === 'assertHidden' || step.type === 'assertCount' || step.type === 'assertTexts';
  if (!needsIt || typeof step.target === 'string') return undefined;
  const { scope, frame } = step.target;
  return typeof scope === 'object' ? { ...scope, frame } : frame;
}

/** Whether `guard` only checks that the scope or frame of `step` exists, which `step` does itself. */
export function guards(guard: Step, step: Step | undefined): boolean {
  const container = step && containerOf(step);
  return (
    container !== undefined &&
    'target' in guard &&
    guard.timeoutMs === step?.timeoutMs &&
    JSON.stringify(guard.target, inOrder) === JSON.stringify(container, inOrder)
  );
}

import type { RunEvent } from '@matinee/results';
import { endSpan, startSpan } from '@matinee/service-kit';
import { context } from '@opentelemetry/api';

/** Gives a listener that makes a span of each step, inside that of its `use` or `repeat`. */
export function traceSteps(): (event: RunEvent) => void {
  const run = context.active();
  const open = new Map<string, ReturnType<typeof startSpan>>();
  return (event) => {
    if (event.type !== 'step') return;
    const {
      place: { phase, path },
      change: { status, type = 'step', key },
    } = event;
    const name = [phase, ...path].join('.');
    if (status === 'running') {
      const parent = open.get([phase, ...path.slice(0, -1)].join('.'))?.inside ?? run;
      open.set(
        name,
        startSpan(
          type,
          { attributes: { 'matinee.step.place': name, 'matinee.step.key': key } },
          parent,
        ),
      );
    } else if (status !== undefined) {
      const span = open.get(name)?.span;
      if (span) endSpan(span, status === 'failed');
      open.delete(name);
    }
  };
}

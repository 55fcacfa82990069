import type { Redactor } from '@matinee/guard';
import { hideInSets } from '@matinee/heal';
import { ownCheckFields, type RunEvent, type StepResult } from '@matinee/results';

/** The fields that only Matinee fills in. A secret such as "passed" must not change them. */
const ownFields = new Set<string>([
  'type',
  'key',
  'status',
  'engine',
  'screenshot',
  // Its words are redacted as they are made, since they also go to the baseline store.
  'visual',
] satisfies (keyof StepResult)[]);

function redactStep<Change extends Partial<StepResult>>(
  change: Change,
  redactor: Redactor,
): Change {
  const fields = Object.entries(change).map(([field, value]: [string, unknown]) => {
    if (field === 'steps') return [field, change.steps?.map((step) => redactStep(step, redactor))];
    return [field, ownFields.has(field) ? value : redactor.deep(value, ownCheckFields)];
  });
  return Object.fromEntries(fields) as Change;
}

export function redactEvent(event: RunEvent, redactor: Redactor): RunEvent {
  switch (event.type) {
    case 'step':
      return { ...event, change: redactStep(event.change, redactor) };
    case 'fingerprints':
      return { ...event, taken: hideInSets(event.taken, (text) => redactor.text(text)) };
    case 'note':
      return { ...event, text: redactor.text(event.text) };
    case 'warning': {
      const { kind, ...words } = event.warning;
      return { ...event, warning: { kind, ...redactor.deep(words) } };
    }
    case 'run-finished':
      return { ...event, error: redactor.deep(event.error) };
    case 'run-started':
    case 'artifact':
    case 'summary':
      return event;
  }
}

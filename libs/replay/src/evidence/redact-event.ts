import { redactAddressesIn, type Redactor } from '@matinee/guard';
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

/** These name elements, and a later run or an accepted heal must find them as they are. */
const targetFields = new Set<string>([
  'name',
  'subject',
  'healedWith',
  'heals',
  'healRefusal',
] satisfies (keyof StepResult)[]);

function redactField(field: string, value: unknown, redactor: Redactor): unknown {
  if (ownFields.has(field)) return value;
  if (field === 'title') return redactAddressesIn(redactor.text(String(value)));
  return redactor.deep(value, ownCheckFields, targetFields.has(field) ? 'name' : 'message');
}

function redactStep<Change extends Partial<StepResult>>(
  change: Change,
  redactor: Redactor,
): Change {
  const fields = Object.entries(change).map(([field, value]: [string, unknown]) => {
    if (field === 'steps') return [field, change.steps?.map((step) => redactStep(step, redactor))];
    return [field, redactField(field, value, redactor)];
  });
  return Object.fromEntries(fields) as Change;
}

export function redactEvent(event: RunEvent, redactor: Redactor): RunEvent {
  switch (event.type) {
    case 'step':
      return { ...event, change: redactStep(event.change, redactor) };
    case 'fingerprints':
      return { ...event, taken: hideInSets(event.taken, redactor.name) };
    case 'note':
      return { ...event, text: redactor.message(event.text) };
    case 'warning': {
      const { kind, ...words } = event.warning;
      return { ...event, warning: { kind, ...redactor.deep(words, undefined, 'message') } };
    }
    case 'run-finished':
      return { ...event, error: event.error && redactor.message(event.error) };
    case 'run-started':
    case 'artifact':
    case 'summary':
      return event;
  }
}

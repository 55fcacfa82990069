import { engineOf } from '@matinee/contracts';
import type { Result, StepResult, Verdict } from '@matinee/results';
import { type Phase, phasesCodec } from '../conversations/schemas.ts';
import type { Conversation } from '../generated/client.ts';
import { storedRunCodec } from './schemas.ts';

const modes = {
  recorded: 'A model carried it out',
  replayed: 'Its kept steps were replayed, with no model',
  repaired: 'A model replaced a lost target',
};

function stepOf({ path, status, error, mode, notes = [], durationMs = 0 }: Phase): StepResult {
  const shared = {
    type: 'use',
    key: path,
    title: path,
    durationMs,
    notes: mode && [modes[mode], ...notes],
  };
  if (status === 'cancelled') return { ...shared, status: 'skipped', skipReason: error };
  if (status === 'passed') return { ...shared, status };
  return { ...shared, status: 'failed', error, broke: status === 'failed' ? undefined : true };
}

/** A Markdown run as a plan's report shows it, with a step for each phase. */
export function resultOf(row: Conversation): Result {
  const steps = phasesCodec.decode(row.phases).map(stepOf);
  return {
    id: row.id,
    name: row.name,
    status: row.status as Verdict,
    engine: engineOf({ engine: storedRunCodec.decode(row.request).request.engine }),
    error: row.error ?? undefined,
    durationMs: steps.reduce((sum, { durationMs }) => sum + durationMs, 0),
    resultData: { extras: { steps, conversationId: row.id } },
    artifacts: [],
  };
}

import { variablesCodec, scriptCodec } from '@matinee/contracts';
import { applyEvent, queuedResult, type Result, type Verdict } from '@matinee/results';
import type { Script } from '@matinee/steps';
import type { Part, Prisma } from '../generated/client.ts';
import { type RunSettings, scriptForRun, settingsCodec } from './run-settings.ts';

export const withScript = { batch: true, script: true } as const;
export type StoredRun = Prisma.RunGetPayload<{ include: typeof withScript }>;

export interface BegunRun {
  batchId: string;
  /** It is neither a retry, nor an attempt after one that was lost. */
  isFirstStart?: boolean;
  part: Part | null;
  environment: string | null;
  engine: string;
  seed: string;
  rowVars: string | null;
  script: { document: string };
  batch: { settings: string };
}

export const unfinished = { in: ['queued', 'running'] } satisfies Prisma.EnumStatusFilter;

export const settingsOf = (run: Pick<BegunRun, 'batch'>): RunSettings =>
  settingsCodec.decode(run.batch.settings);

export function scriptOf(run: BegunRun): Script {
  const rowVars = variablesCodec.decode(run.rowVars ?? '{}');
  return scriptForRun(scriptCodec.decode(run.script.document), rowVars, settingsOf(run));
}

/** The result of a try that no runner has reported on. With a verdict, its steps are skipped. */
export function unreportedResult(
  run: StoredRun,
  ending?: { status: Verdict; error?: string },
): Result {
  const result = queuedResult(run.id, scriptCodec.decode(run.script.document).test, run.engine);
  if (ending) applyEvent(result, { type: 'run-finished', ...ending });
  return result;
}

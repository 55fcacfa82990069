import { ownTest } from '@matinee/heal';
import type { Result } from '@matinee/results';
import { RecordingsClient } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';

interface SavedTests {
  uiTestId?: string | null;
  versions: object;
}

/** The saved test behind a run's own steps, or behind one of its sub-flows. */
export function savedTestOf(
  { uiTestId, versions }: SavedTests,
  source: string,
): string | undefined {
  if (source === ownTest) return uiTestId ?? undefined;
  return Object.hasOwn(versions, source) ? source : undefined;
}

@Injectable()
export class TakenFingerprints {
  constructor(
    private readonly database: Database,
    private readonly recordings: RecordingsClient,
  ) {}

  /** Moves them from a result to the saved tests. Those of other tests stay, for whoever sent them. */
  async store(tryId: string, attempt: number, { status, resultData }: Result): Promise<void> {
    const { extras } = resultData;
    if (!extras.fingerprints || status !== 'passed') return;
    const run = await this.database.run.findFirst({
      where: { tries: { some: { id: tryId, attempt, status: 'running' } } },
      select: { uiTestId: true, script: { select: { versions: true } } },
    });
    if (!run) return;
    const saved = { uiTestId: run.uiTestId, versions: run.script.versions as object };
    const unsaved = [];
    for (const [source, taken] of Object.entries(extras.fingerprints)) {
      const testId = savedTestOf(saved, source);
      if (testId === undefined) unsaved.push([source, taken] as const);
      else
        await this.recordings
          .keepFingerprints({ testId, fingerprintsJson: JSON.stringify(taken), replace: false })
          .catch((error: Error) =>
            (extras.notes ??= []).push(`Fingerprints couldn't be stored: ${error.message}`),
          );
    }
    extras.fingerprints = unsaved.length > 0 ? Object.fromEntries(unsaved) : undefined;
  }
}

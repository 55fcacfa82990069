import { phoneEngine, phoneRunOriginCodec, type PhoneRunState } from '@matinee/contracts';
import {
  applyEvent,
  failureForWarnings,
  isFinished,
  type Result,
  type RunEvent,
  warningsIn,
} from '@matinee/results';
import { asRefusal, CompanionClient, DurableEvents } from '@matinee/service-kit';
import { anyList, jsonCodec } from '@matinee/steps';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import type { z } from 'zod';
import { Database } from '../database.ts';
import { revisionOf, seriesFor, testKeyOf } from '../documents/series.ts';
import {
  settingsOf,
  type StoredRun,
  unreportedResult,
  withScript,
} from '../documents/stored-run.ts';
import { PlanProgress } from '../plans/plan-progress.ts';
import { Quarantines } from '../quarantine/quarantines.ts';
import { Transitions } from '../tries/transitions.ts';
import { Verdicts } from '../tries/verdicts.ts';

const eventsCodec = jsonCodec('list of run events', anyList as z.ZodType<unknown, RunEvent[]>);

function resultOf(run: StoredRun, events: RunEvent[]): Result {
  const result = unreportedResult(run);
  applyEvent(result, { type: 'run-started', engine: run.engine, seed: run.seed });
  for (const event of events) applyEvent(result, event);
  for (const { status, allowFail, error, title } of result.resultData.extras.steps) {
    if (status !== 'failed' || !allowFail) continue;
    const message = `A step with allowFail failed: ${error}`;
    applyEvent(result, {
      type: 'warning',
      warning: { kind: 'allowedFailure', message, step: title },
    });
  }
  const warnings = warningsIn(result);
  return result.status === 'passed' && settingsOf(run).failOnWarnings && warnings.length > 0
    ? { ...result, status: 'failed', error: failureForWarnings(warnings) }
    : result;
}

/** Keeps a try in step with the phone's job that has its id. Events may repeat, and come in any order. */
@Injectable()
export class PhoneResults implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly events: DurableEvents,
    private readonly companion: CompanionClient,
    private readonly quarantines: Quarantines,
    private readonly transitions: Transitions,
    private readonly verdicts: Verdicts,
    private readonly planProgress: PlanProgress,
  ) {}

  onApplicationBootstrap(): void {
    this.events.consume('phone-run-changed', ({ jobId }) =>
      this.follow(jobId).catch((error: unknown) => {
        // The broker can outlast a restore of the database.
        if (asRefusal(error)?.status !== 404) throw error;
      }),
    );
  }

  private async follow(id: string): Promise<void> {
    const job = await this.companion.readPhoneRun({ id });
    const where = { tries: { some: { id } } };
    if (job.originJson && (await this.database.run.count({ where })) === 0)
      await this.store(id, job, job.originJson);
    const run = await this.database.run.findFirst({ where, include: withScript });
    if (!run) return;
    if (job.hasStarted)
      await this.transitions.begin({ jobId: id, number: 1, runner: job.phoneName });
    if (job.eventsJson === undefined) {
      // A cancel can overtake the order that it replaces.
      if (isFinished(run.status)) await this.companion.cancelPhoneRun({ id });
      return;
    }
    const { status, ...result } = resultOf(run, eventsCodec.decode(job.eventsJson));
    if (!isFinished(status)) throw new Error(`The events of the phone's job ${id} have no end`);
    const planRunId = await this.verdicts.accept(id, 1, { ...result, status });
    if (planRunId) await this.planProgress.advance(planRunId);
  }

  /** For a run that was started on the phone's own route. It and its try take the job's id. */
  private async store(
    id: string,
    { phoneId, createdBy }: PhoneRunState,
    originJson: string,
  ): Promise<void> {
    const { test, uiTestId, versions, seed, lacksValues } = phoneRunOriginCodec.decode(originJson);
    const [batchId, scriptId, engine] = [newId(), newId(), phoneEngine];
    const [script, settings] = [
      { test, subflows: {} },
      { phoneId, lacksValues },
    ];
    const testKey = testKeyOf({ uiTestId, script });
    const run = {
      id,
      batchId,
      scriptId,
      uiTestId,
      testKey,
      engine,
      seed,
      name: test.name,
      version: uiTestId === undefined ? undefined : versions[uiTestId],
      series: seriesFor(script, revisionOf(script), settings)({ engine }),
      quarantine: (await this.quarantines.inForce([testKey])).get(testKey),
    };
    await this.database.$transaction(async (transaction) => {
      await transaction.batch.createMany({
        data: { id: batchId, settings: JSON.stringify(settings), createdBy },
      });
      await transaction.script.createMany({
        data: { id: scriptId, batchId, document: JSON.stringify(script), versions },
      });
      await transaction.run.createMany({ data: run });
      await transaction.try.createMany({
        data: { id, runId: id, number: 1, needs: JSON.stringify({ engine }), gridOrder: null },
      });
    });
  }
}

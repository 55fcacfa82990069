import { baselinesService } from '@matinee/baselines-service';
import { companionService } from '@matinee/companion-service';
import { gridService } from '@matinee/grid-service';
import { recordingsService } from '@matinee/recordings-service';
import { applyEvent, queuedResult, type StepResult } from '@matinee/results';
import { sessionsService } from '@matinee/sessions-service';
import { startServices } from '@matinee/testing';
import { afterAll, expect, vi } from 'vitest';
import { runsService } from '../src/index.ts';

export const soon = { timeout: 30_000, interval: 25 };

/** What becomes of a job: the error of its first step, or more of its result, or nothing for a pass. */
type Outcome = (job) => string | Partial<StepResult> | undefined;
export const fail = { type: 'assertTitle', value: 'Never' };
const failsIfTold: Outcome = ({ test }) =>
  test.steps[0].value === fail.value ? 'Never' : undefined;

/** The runs service with those that it calls, until the file's tests have ended. */
export async function useRuns(settings = {}) {
  const services = await startServices(
    [
      gridService,
      recordingsService,
      sessionsService,
      baselinesService,
      companionService,
      runsService,
    ],
    { MATINEE_COMPANION_PRESENCE_SECONDS: '3600', ...settings },
  );
  afterAll(services.dispose);
  const { api, sql } = services;

  /** Does a try by a runner's own routes, with no browser. */
  async function runTry(jobId: string, outcomeOf: Outcome) {
    const runner = services.apiFor({
      role: 'attempt',
      attempt: { jobId, number: 1, runner: 'Scripted' },
    });
    const { job } = await runner.post('/attempts/run/start');
    if (!job) return;
    const result = queuedResult(jobId, job.test, job.engine);
    const outcome = outcomeOf(job);
    const { error, ...more } = typeof outcome === 'object' ? outcome : { error: outcome };
    const status = error === undefined ? 'passed' : 'failed';
    applyEvent(result, {
      type: 'step',
      place: { phase: 'steps', path: [0] },
      change: { status, error, ...more },
    });
    applyEvent(result, { type: 'run-finished', status, error, durationMs: 1 });
    await runner.post('/attempts/run/verdict', { result });
  }

  /** Stands in for a runner with one slot until the task has ended, and gives the task. */
  async function finish(taskId: string, outcomeOf = failsIfTold) {
    const nextSql = `
      SELECT tries.id FROM runs.tries JOIN runs.runs ON runs.id = "runId"
      WHERE $1 IN (runs.id, "batchId") AND tries.status = 'queued' AND NOT held AND engine <> 'phone' ORDER BY tries.id LIMIT 1`;
    const hasEnded = async () => {
      for (let next; ([next] = await sql(nextSql, [taskId])).length > 0;)
        await runTry(next.id, outcomeOf);
      const task = await api.get(`/runner-tasks/${taskId}`);
      expect(task.status).not.toMatch(/queued|running/);
      if (task.plan) expect(await api.get(`/plan-runs/${taskId}`)).toHaveProperty('finishedAt');
      return task;
    };
    return vi.waitFor(hasEnded, soon);
  }

  return { ...services, finish };
}

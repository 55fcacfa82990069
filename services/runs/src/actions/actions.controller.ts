import { Route } from '@matinee/service-kit';
import { Body, Controller, Param } from '@nestjs/common';
import {
  againSchema,
  type AgainSettings,
  type Submitted,
  submittedSchema,
} from '../documents/run-settings.ts';
import { PlanProgress } from '../plans/plan-progress.ts';
import { type Batch, type Run, taskQuerySchema, taskSchema } from '../reading/schemas.ts';
import { Tasks } from '../reading/tasks.ts';
import { Idempotent } from '../submitting/idempotency.ts';
import { Verdicts } from '../tries/verdicts.ts';
import { Reruns } from './reruns.ts';

/** What people do to a run that exists, whether or not it is in a plan. */
@Controller()
export class ActionsController {
  constructor(
    private readonly tasks: Tasks,
    private readonly verdicts: Verdicts,
    private readonly planProgress: PlanProgress,
    private readonly reruns: Reruns,
  ) {}

  @Route('POST', '/runner-tasks/:id/cancel', {
    name: 'cancelTask',
    summary: 'Cancels a run or a batch',
    permission: 'write',
    reply: taskSchema,
  })
  async cancel(@Param('id') id: string): Promise<Run | Batch> {
    const planRunId = await this.verdicts.cancel(id);
    if (planRunId) await this.planProgress.advance(planRunId);
    return this.tasks.read(id, taskQuerySchema.parse({}));
  }

  @Idempotent()
  @Route('POST', '/runner-tasks/:id/again', {
    name: 'runAgain',
    summary: "Repeats a run's settings on the test as it is now",
    permission: 'write',
    reply: submittedSchema,
  })
  again(
    @Param('id') id: string,
    @Body({ schema: againSchema }) changes: AgainSettings,
  ): Promise<Submitted> {
    return this.reruns.ofOne(id, changes);
  }

  @Idempotent()
  @Route('POST', '/plan-runs/:id/rerun-failed', {
    name: 'rerunFailed',
    summary: "Runs what didn't pass again, between the setup and the teardown",
    permission: 'write',
    reply: submittedSchema,
  })
  rerun(@Param('id') id: string): Promise<Submitted> {
    return this.reruns.ofFailed(id);
  }
}

import { type PageQuery, pageQuerySchema, Route } from '@matinee/service-kit';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { type Submitted, submittedSchema } from '../documents/run-settings.ts';
import { Idempotent } from '../submitting/idempotency.ts';
import { PlanHistory } from './plan-history.ts';
import { PlanStarter } from './plan-starter.ts';
import { Plans } from './plans.ts';
import {
  type PlanRequest,
  planRequestSchema,
  type PlanRun,
  type PlanRunList,
  planRunListSchema,
  planRunSchema,
} from './schemas.ts';

@Controller()
export class PlanRunsController {
  constructor(
    private readonly plans: Plans,
    private readonly starter: PlanStarter,
    private readonly history: PlanHistory,
  ) {}

  @Idempotent()
  @Route('POST', '/plans/:id/run', {
    name: 'runPlan',
    summary: 'Runs a plan, by its id or name, as one batch',
    permission: 'write',
    reply: submittedSchema,
  })
  async run(
    @Param('id') id: string,
    @Body({ schema: planRequestSchema }) request: PlanRequest,
  ): Promise<Submitted> {
    return this.starter.start(await this.plans.get(id), request, 'request');
  }

  @Route('GET', '/plans/:id/runs', {
    name: 'listPlanRuns',
    summary: "Lists a plan's runs, newest first",
    permission: 'read',
    reply: planRunListSchema,
  })
  async list(
    @Param('id') id: string,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<PlanRunList> {
    return this.history.list((await this.plans.get(id)).id, query);
  }

  @Route('GET', '/plan-runs/:id', {
    name: 'getPlanRun',
    summary: 'Sums up one run of a plan',
    permission: 'read',
    reply: planRunSchema,
  })
  get(@Param('id') id: string): Promise<PlanRun> {
    return this.history.get(id);
  }
}

import { Route } from '@matinee/service-kit';
import { Controller, Param, Query } from '@nestjs/common';
import type { z } from 'zod';
import { Diagnoses } from '../outcomes/diagnoses.ts';
import { OutcomeIndexer } from '../outcomes/outcome-indexer.ts';
import {
  type Groups,
  groupsSchema,
  type ListQuery,
  listQuerySchema,
  rebuiltSchema,
  type RunDiagnosis,
  runDiagnosisSchema,
  type Table,
  tableSchema,
  type Trend,
  type TrendQuery,
  trendQuerySchema,
  trendSchema,
  tryQuerySchema,
} from './schemas.ts';
import { Statistics } from './statistics.ts';

@Controller()
export class TriageController {
  constructor(
    private readonly indexer: OutcomeIndexer,
    private readonly statistics: Statistics,
    private readonly diagnoses: Diagnoses,
  ) {}

  @Route('GET', '/ui-tests/triage', {
    name: 'triageTests',
    summary: 'Lists tests by how often they fail and flake, the worst first',
    permission: 'read',
    reply: tableSchema,
    tool: { name: 'ui_test_failure_triage', isCore: true },
  })
  async table(@Query({ schema: listQuerySchema }) query: ListQuery): Promise<Table> {
    await this.indexer.catchUp();
    return this.statistics.table(query);
  }

  @Route('GET', '/ui-tests/triage/causes', {
    name: 'listFailureGroups',
    summary: 'Groups failures by their cause, across tests',
    permission: 'read',
    reply: groupsSchema,
  })
  async groups(@Query({ schema: listQuerySchema }) query: ListQuery): Promise<Groups> {
    await this.indexer.catchUp();
    return this.statistics.groups(query);
  }

  @Route('GET', '/ui-tests/triage/trend', {
    name: 'getTriageTrend',
    summary: 'Counts the runs that passed, flaked and failed on each day',
    permission: 'read',
    reply: trendSchema,
  })
  async trend(@Query({ schema: trendQuerySchema }) query: TrendQuery): Promise<Trend> {
    await this.indexer.catchUp();
    return this.statistics.trend(query);
  }

  @Route('POST', '/ui-tests/triage/rebuild', {
    name: 'rebuildTriage',
    summary: 'Studies the whole run history anew, in the background',
    permission: 'admin',
    reply: rebuiltSchema,
  })
  async rebuild(): Promise<z.infer<typeof rebuiltSchema>> {
    return { pending: await this.indexer.rebuild() };
  }

  @Route('GET', '/runner-tasks/:id/diagnosis', {
    name: 'diagnoseRun',
    summary: "Names the likeliest cause of a failure, by comparing it with the test's last pass",
    permission: 'read',
    reply: runDiagnosisSchema,
    tool: { name: 'ui_run_diagnose', isCore: true, texts: ['pageTree'] },
  })
  async diagnosis(
    @Param('id') id: string,
    @Query({ schema: tryQuerySchema }) query: z.infer<typeof tryQuerySchema>,
  ): Promise<RunDiagnosis> {
    const [diagnosis] = await Promise.all([
      this.diagnoses.of({ runId: id, try: query.try, withPageTree: query.pageTree === 'true' }),
      this.indexer.catchUp(),
    ]);
    return {
      ...diagnosis,
      otherTests: await this.statistics.otherTestsHitBy(diagnosis.signature, id),
    };
  }
}

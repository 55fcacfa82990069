import { randomBytes } from 'node:crypto';
import { type PhoneRunOrigin, scriptCodec } from '@matinee/contracts';
import { doneSchema, invalid, nextCursor, RecordingsClient, Route } from '@matinee/service-kit';
import { escapeTemplate, shortText, variables } from '@matinee/steps';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { clipSchema, presentClip } from '../clips/clips.controller.ts';
import { Database } from '../database.ts';
import { Devices } from '../devices/devices.ts';
import type { Job } from '../generated/client.ts';
import { jobOver, Jobs, reportOf } from '../jobs/jobs.ts';
import { outlinedStepSchema, outlineOf } from '../jobs/outline.ts';
import { reportSchema, resultOf, stepResultSchema } from '../jobs/results.ts';
import { byDeviceSchema, live, type Wait, waitSchema } from '../routes.ts';
import { withoutValues } from './order.ts';
import { scenarioSchema, testOf } from './scenario.ts';
import { Scenarios } from './scenarios.ts';

const requestSchema = z.strictObject({
  scenario: scenarioSchema.optional(),
  uiTestId: shortText.optional().describe('A saved Android test, in place of `scenario`.'),
  envVars: variables.optional(),
});
type RunRequest = z.infer<typeof requestSchema>;

const runSchema = reportSchema
  .extend({
    runId: z.string().optional().describe('Its id in `/runner-tasks`. Left out of a list.'),
    steps: z
      .array(outlinedStepSchema.extend(stepResultSchema.partial().shape))
      .optional()
      .describe('Left out of a list.'),
    clips: z.array(clipSchema).optional().describe('Those that its steps played or recorded.'),
  })
  .meta({ id: 'PhoneRun' });
type Run = z.infer<typeof runSchema>;

const listQuerySchema = byDeviceSchema.extend({
  runId: shortText.optional().describe('Gives only this run, with its steps.'),
});
const listSchema = z.object({ runs: z.array(runSchema), nextCursor });

@Controller()
export class RunsController {
  constructor(
    private readonly database: Database,
    private readonly devices: Devices,
    private readonly jobs: Jobs,
    private readonly scenarios: Scenarios,
    private readonly recordings: RecordingsClient,
  ) {}

  @Route('POST', `${live}/run`, {
    name: 'runOnPhone',
    summary: 'Has a phone run a scenario, or a saved Android test',
    permission: 'write',
    reply: runSchema,
    tool: { name: 'companion_scenario_run', hint: 'Read its end with grid_scenario_reports.' },
  })
  async start(
    @Param('id') id: string,
    @Body({ schema: requestSchema }) request: RunRequest,
  ): Promise<Run> {
    const phone = await this.devices.able(id, 'scenario');
    const { scenario, uiTestId, envVars = {} } = request;
    const { test, versions } = await this.testIn(request);
    const [runId, seed] = [newId(), randomBytes(4).toString('hex')];
    const given = Object.entries(envVars).map(
      ([name, text]) => [name, escapeTemplate(text)] as const,
    );
    const lacksValues = scenario !== undefined || given.length > 0;
    await this.scenarios.queue(phone, {
      id: runId,
      runId,
      seed,
      test: { ...test, vars: { ...test.vars, ...Object.fromEntries(given) } },
      origin: {
        test: scenario ? withoutValues(test) : test,
        uiTestId,
        versions,
        seed,
        lacksValues,
      },
    });
    return this.get(runId, { wait: 0 });
  }

  @Route('GET', '/companion/runs', {
    name: 'listPhoneRuns',
    summary: "Lists the reports of phones' scenario runs, latest first",
    permission: 'read',
    reply: listSchema,
    tool: { name: 'grid_scenario_reports' },
  })
  async list(
    @Query({ schema: listQuerySchema }) query: z.infer<typeof listQuerySchema>,
  ): Promise<z.infer<typeof listSchema>> {
    if (query.runId !== undefined)
      return { runs: [await this.get(query.runId, { wait: 0 })], nextCursor: null };
    const page = await this.jobs.page(query, ['run']);
    return { runs: page.rows.map(reportOf), nextCursor: page.nextCursor };
  }

  @Route('GET', '/companion/runs/:id', {
    name: 'getPhoneRun',
    summary: "Gives a scenario run's report, with its steps and clips",
    permission: 'read',
    reply: runSchema,
    tool: false,
  })
  async get(@Param('id') id: string, @Query({ schema: waitSchema }) { wait }: Wait): Promise<Run> {
    return this.present(await this.jobs.awaited(id, ['run'], wait * 1000));
  }

  @Route('POST', '/companion/runs/:id/cancel', {
    name: 'cancelPhoneRun',
    summary: "Cancels a phone's scenario run, load job or install",
    permission: 'write',
    reply: doneSchema,
    tool: { name: 'companion_run_cancel' },
  })
  async cancel(@Param('id') id: string): Promise<void> {
    const job = await this.jobs.awaited(id, ['run', 'load', 'install'], 0);
    if (!(await this.scenarios.cancel(job))) throw jobOver();
  }

  private async testIn({
    scenario,
    uiTestId,
  }: RunRequest): Promise<Pick<PhoneRunOrigin, 'test' | 'versions'>> {
    if ((scenario === undefined) === (uiTestId === undefined))
      throw invalid('Give one of scenario and uiTestId');
    if (scenario) return { test: testOf(scenario), versions: {} };
    const { scriptJson, versions } = await this.recordings.resolveTest({ testId: uiTestId });
    return { test: scriptCodec.decode(scriptJson).test, versions };
  }

  private async present(job: Job): Promise<Run> {
    const results = resultOf(job).steps ?? [];
    const { steps: outline = [], runId } = outlineOf(job);
    const steps = outline.map((step, index) => ({ ...step, ...results[index] }));
    const clips = await this.database.clip.findMany({
      where: { id: { in: steps.flatMap(({ clipId }) => clipId ?? []) } },
      orderBy: { id: 'asc' },
    });
    return { ...reportOf(job), runId, steps, clips: clips.map(presentClip) };
  }
}

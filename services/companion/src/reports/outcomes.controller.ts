import { nextCursor, Route } from '@matinee/service-kit';
import { Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Job } from '../generated/client.ts';
import { Jobs, reportOf } from '../jobs/jobs.ts';
import { loadOutlineSchema, outlineOf } from '../jobs/outline.ts';
import { loadFiguresSchema, reportSchema, resultOf } from '../jobs/results.ts';
import { type ByDevice, byDeviceSchema, type Wait, waitSchema } from '../routes.ts';

export const outcomeSchema = reportSchema
  .extend({
    kind: z.enum(['load', 'install']),
    ...loadOutlineSchema.partial().shape,
    askedUsers: z.int().optional().describe("Before the phone's heat and battery capped them."),
    load: loadFiguresSchema.optional(),
  })
  .meta({ id: 'PhoneOutcome' });
export type Outcome = z.infer<typeof outcomeSchema>;

const listSchema = z.object({ results: z.array(outcomeSchema), nextCursor });

export const outcomeOf = (job: Job): Outcome => ({
  ...reportOf(job),
  kind: job.queue === 'load' ? 'load' : 'install',
  ...outlineOf(job),
  load: resultOf(job).load,
});

@Controller()
export class OutcomesController {
  constructor(private readonly jobs: Jobs) {}

  @Route('GET', '/companion/run-results', {
    name: 'listPhoneOutcomes',
    summary: "Lists how phones' load jobs and installs went, latest first",
    permission: 'read',
    reply: listSchema,
    tool: { name: 'grid_run_results' },
  })
  async list(
    @Query({ schema: byDeviceSchema }) query: ByDevice,
  ): Promise<z.infer<typeof listSchema>> {
    const page = await this.jobs.page(query, ['load', 'install']);
    return { results: page.rows.map(outcomeOf), nextCursor: page.nextCursor };
  }

  @Route('GET', '/companion/run-results/:id', {
    name: 'getPhoneOutcome',
    summary: 'Says how one load job or install went',
    permission: 'read',
    reply: outcomeSchema,
    tool: false,
  })
  async get(
    @Param('id') id: string,
    @Query({ schema: waitSchema }) { wait }: Wait,
  ): Promise<Outcome> {
    return outcomeOf(await this.jobs.awaited(id, ['load', 'install'], wait * 1000));
  }
}

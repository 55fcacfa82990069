import { checkFields, type CheckReports } from '@matinee/results';
import { Refusal, Route } from '@matinee/service-kit';
import { auditFields, exerciseLimits, type Step, stepSchema } from '@matinee/steps';
import { Body, Controller, Param } from '@nestjs/common';
import { z } from 'zod';
import { Commands } from './commands.ts';

const record = z
  .boolean()
  .optional()
  .describe("Whether it joins the recording, if it passes. By default, the session's `record`.");

const auditSchema = z.strictObject({ ...auditFields, record });
const exerciseSchema = exerciseLimits.extend({ record });
const measureSchema = z.strictObject({ record });

const replySchema = z
  .object({
    status: z.enum(['passed', 'failed']),
    error: z.string().optional().describe('Why it failed.'),
    notes: z.array(z.string()).optional(),
    action: stepSchema.describe('The check as a step.'),
    ...checkFields,
  })
  .meta({ id: 'LiveCheck' });
type Reply = z.infer<typeof replySchema>;

const checking = { permission: 'write', reply: replySchema } as const;

/** A check that finds something has worked, so unlike a failed action it answers 200, with its report. */
@Controller()
export class ChecksController {
  constructor(private readonly commands: Commands) {}

  @Route('POST', '/live-sessions/:id/audit', {
    ...checking,
    name: 'auditSession',
    summary: 'Audits the accessibility of the page',
    tool: { name: 'ui_session_audit' },
  })
  audit(
    @Param('id') id: string,
    @Body({ schema: auditSchema }) request: z.infer<typeof auditSchema>,
  ): Promise<Reply> {
    return this.check(id, { type: 'audit', failOn: request.failOn }, 'audit', request.record);
  }

  @Route('POST', '/live-sessions/:id/exercise', {
    ...checking,
    name: 'exerciseSession',
    summary: 'Presses the harmless forms and buttons of the page',
    tool: { name: 'ui_session_exercise' },
  })
  exercise(
    @Param('id') id: string,
    @Body({ schema: exerciseSchema }) request: z.infer<typeof exerciseSchema>,
  ): Promise<Reply> {
    const { max, follow } = request;
    const extras = (max ?? follow) === undefined ? undefined : { max, follow };
    return this.check(id, { type: 'exercise', extras }, 'exercise', request.record);
  }

  @Route('POST', '/live-sessions/:id/measure-perf', {
    ...checking,
    name: 'measureSessionPerf',
    summary: 'Rates how the page loaded',
    tool: { name: 'ui_session_measure_perf' },
  })
  measure(
    @Param('id') id: string,
    @Body({ schema: measureSchema }) request: z.infer<typeof measureSchema>,
  ): Promise<Reply> {
    return this.check(id, { type: 'measurePerf' }, 'perfMetrics', request.record);
  }

  private async check(
    id: string,
    step: Step,
    field: keyof CheckReports,
    records: boolean | undefined,
  ): Promise<Reply> {
    const {
      action = step,
      result,
      error,
    } = await this.commands.send(id, 'steps', { steps: [step], record: records });
    if (error !== undefined && !result?.[field]) throw new Refusal(422, 'step_failed', error);
    const status = error === undefined ? 'passed' : 'failed';
    return { status, error, notes: result?.notes, action, [field]: result?.[field] };
  }
}

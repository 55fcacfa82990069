import type { HealQuestion } from '@matinee/replay';
import {
  type HealAdvice,
  healAdviceSchema,
  type VisualAssessment,
  visualAssessSchema,
} from '@matinee/results';
import { currentAttempt, forbidden, Route, RunsClient } from '@matinee/service-kit';
import { catalogue, escapeTemplate } from '@matinee/steps';
import { Body, Controller, Param } from '@nestjs/common';
import { z } from 'zod';
import { AgentSessions } from '../loop/agent-sessions.ts';
import { PlatformApi } from '../platform-api.ts';
import { Advice } from './advice.ts';

const { prompt } = catalogue.visualAssess.schema.shape;
const words = z.string().max(20_000);

const assessSchema = z.strictObject({ image: z.base64(), prompt: words.optional() });
const chooseSchema = z.strictObject({
  step: words,
  intent: words.optional(),
  lost: words,
  candidates: z.array(words).min(1).max(20),
});
const reviewSchema = z.strictObject({
  prompt,
  record: z.boolean().optional().describe('Also adds a `visualAssess` step to the recording.'),
});
const reviewedSchema = z.object({
  report: visualAssessSchema,
  recorded: z.int().optional().describe('How many steps the recording now has.'),
});

@Controller()
export class AdviceController {
  constructor(
    private readonly advice: Advice,
    private readonly runs: RunsClient,
    private readonly sessions: AgentSessions,
    private readonly api: PlatformApi,
  ) {}

  @Route('POST', '/live-sessions/:id/visual-review', {
    name: 'reviewSessionDesign',
    summary: 'Has a vision model review the design of the screen',
    permission: 'write',
    reply: reviewedSchema,
    tool: { name: 'ui_session_visual_review' },
  })
  async review(
    @Param('id') id: string,
    @Body({ schema: reviewSchema }) request: z.infer<typeof reviewSchema>,
  ): Promise<z.infer<typeof reviewedSchema>> {
    const report = await this.advice.assess(await this.sessions.screenshot(id), request.prompt);
    if (!request.record) return { report };
    const step = {
      type: 'visualAssess',
      prompt: request.prompt && escapeTemplate(request.prompt),
    } as const;
    const { steps } = await this.api.call('sessions', 'POST /live-sessions/{id}/steps', {
      id,
      body: { step },
    });
    return { report, recorded: steps.length };
  }

  @Route('POST', '/attempts/run/model/assess', {
    name: 'assessRunScreen',
    summary: "Has a vision model review a run's screen",
    permission: 'attempt',
    maxMegabytes: 20,
    reply: visualAssessSchema,
  })
  async assess(
    @Body({ schema: assessSchema }) request: z.infer<typeof assessSchema>,
  ): Promise<VisualAssessment> {
    const { jobId, number } = currentAttempt();
    await this.runs.readAttempt({ tryId: jobId, number });
    return this.advice.assess(Buffer.from(request.image, 'base64'), request.prompt, jobId);
  }

  @Route('POST', '/attempts/run/model/choose', {
    name: 'chooseRunHeal',
    summary: 'Has a model choose among the candidates for a lost target',
    permission: 'attempt',
    reply: healAdviceSchema,
  })
  async choose(@Body({ schema: chooseSchema }) question: HealQuestion): Promise<HealAdvice> {
    const { jobId, number } = currentAttempt();
    const { aiHeal } = await this.runs.readAttempt({ tryId: jobId, number });
    if (!aiHeal) throw forbidden('AI healing is off for this run');
    return this.advice.choose(question, jobId);
  }
}

import { Route } from '@matinee/service-kit';
import { escapeTemplate, type Step, targetSchema, type Test } from '@matinee/steps';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { runSettingsSchema, type Submitted, submittedSchema } from '../documents/run-settings.ts';
import { Idempotent } from '../submitting/idempotency.ts';
import { Submitter } from '../submitting/submitter.ts';
import { type PerfTrend, Trend, type TrendQuery, trendQuerySchema, trendSchema } from './trend.ts';

const measureSchema = runSettingsSchema
  .omit({ version: true, baseUrl: true, envVars: true, seed: true })
  .extend({
    url: z.url({ protocol: /^https?$/, error: 'is not an http or https address' }).max(10_000),
    waitForSelector: targetSchema.optional().describe('CSS, or a target, that has to show first.'),
  })
  .meta({ id: 'MeasurePerfRequest' });

// A slow page is what is being looked for, so it gets longer than a test would give it.
const timeoutMs = 30_000;

@Controller()
export class PerformanceController {
  constructor(
    private readonly submitter: Submitter,
    private readonly trend: Trend,
  ) {}

  @Idempotent()
  @Route('POST', '/ui-tests/measure-perf', {
    name: 'measurePerf',
    summary: 'Opens a page and measures how it loads',
    permission: 'write',
    reply: submittedSchema,
  })
  measure(
    @Body({ schema: measureSchema }) {
      url,
      waitForSelector,
      ...settings
    }: z.infer<typeof measureSchema>,
  ): Promise<Submitted> {
    const target =
      typeof waitForSelector === 'string'
        ? { css: escapeTemplate(waitForSelector), nth: 0 }
        : waitForSelector;
    const waiting: Step[] = target ? [{ type: 'assertVisible', target }] : [];
    const { host, pathname } = new URL(url);
    const test: Test = {
      name: `Performance of ${host}${pathname}`.slice(0, 200),
      timeoutMs,
      steps: [{ type: 'goto', url: escapeTemplate(url) }, ...waiting, { type: 'measurePerf' }],
    };
    // Filming the page would slow it down.
    return this.submitter.submit([{ scriptJson: JSON.stringify({ test, subflows: {} }) }], {
      recordVideo: false,
      ...settings,
    });
  }

  @Route('GET', '/ui-tests/:id/performance', {
    name: 'getPerfTrend',
    summary: "Gives what a test's latest runs measured",
    permission: 'read',
    reply: trendSchema,
  })
  read(
    @Param('id') id: string,
    @Query({ schema: trendQuerySchema }) query: TrendQuery,
  ): Promise<PerfTrend> {
    return this.trend.of(id, query);
  }
}

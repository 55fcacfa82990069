import { describePlace, perfMetricsSchema, placedSteps, resultCodec } from '@matinee/results';
import { currentIdentity } from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';

export const trendQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(200).optional().describe('Runs. By default, 50.'),
  branch: shortText.optional(),
  environment: shortText.optional(),
});
export type TrendQuery = z.infer<typeof trendQuerySchema>;

export const trendSchema = z
  .object({
    series: z
      .array(
        z.object({
          key: z.string().describe("The step's key, after those of the steps around it."),
          title: z.string(),
          engine: z.string(),
          points: z
            .array(
              z.object({
                runId: z.string(),
                createdAt: z.string(),
                branch: z.string().optional(),
                commit: z.string().optional(),
                perfMetrics: perfMetricsSchema,
              }),
            )
            .describe('The oldest first.'),
        }),
      )
      .describe('One for each `measurePerf` step and engine.'),
  })
  .meta({ id: 'PerfTrend' });
export type PerfTrend = z.infer<typeof trendSchema>;

interface Row {
  id: string;
  engine: string;
  createdAt: Date;
  branch: string | null;
  commit: string | null;
  result: string;
}

/** So that a test that never measures isn't read to its first run. */
const maxSearched = 1000;

/** Reads the measurements from the results themselves, so that they expire with their runs. */
@Injectable()
export class Trend {
  constructor(private readonly database: Database) {}

  async of(uiTestId: string, { limit = 50, branch, environment }: TrendQuery): Promise<PerfTrend> {
    const rows = await this.database.$queryRaw<Row[]>`
      SELECT run.*, last.result FROM (
        SELECT id, engine, "createdAt", branch, commit FROM runs
        WHERE namespace = ${currentIdentity().namespace} AND "uiTestId" = ${uiTestId}
          AND (${branch ?? null}::text IS NULL OR branch = ${branch ?? null})
          AND (${environment ?? null}::text IS NULL OR environment = ${environment ?? null})
        ORDER BY id DESC LIMIT ${maxSearched}
      ) run CROSS JOIN LATERAL (
        SELECT result FROM tries WHERE "runId" = run.id ORDER BY number DESC LIMIT 1
      ) last WHERE last.result LIKE '%"perfMetrics":%' ORDER BY run.id DESC LIMIT ${limit}`;

    const series = new Map<string, PerfTrend['series'][number]>();
    for (const { id: runId, engine, result, ...run } of rows) {
      const keys: string[] = [];
      for (const { place, step } of placedSteps(resultCodec.decode(result))) {
        keys.splice(place.path.length - 1, Infinity, step.key);
        const { perfMetrics, name } = step;
        if (!perfMetrics) continue;
        const key = keys.join('/');
        const title = name ?? describePlace(place);
        const own = series.get(`${engine} ${key}`) ?? { key, title, engine, points: [] };
        series.set(`${engine} ${key}`, own);
        // Of the rounds of a loop, the first stands for the run.
        if (own.points[0]?.runId === runId) continue;
        own.points.unshift({
          runId,
          createdAt: run.createdAt.toISOString(),
          branch: run.branch ?? undefined,
          commit: run.commit ?? undefined,
          perfMetrics,
        });
      }
    }
    return { series: [...series.values()] };
  }
}

import { causeKinds, diagnosisSchema } from '@matinee/results';
import { shortText } from '@matinee/steps';
import { z } from 'zod';

const whole = (min: number, max: number): z.ZodCoercedNumber =>
  z.coerce.number().int().min(min).max(max);
const rate = z.number().min(0).max(1);

export const filterSchema = z.object({
  windowDays: whole(1, 365).default(30).describe('How many days back to look.'),
  engine: shortText.optional(),
  environment: shortText.optional(),
  branch: shortText.optional(),
  batchId: shortText.optional(),
  testKey: shortText.optional().describe("A saved test's id, or the `testKey` of a file's runs."),
  signature: shortText.optional().describe('Only the failures that have this cause.'),
});
export type Filter = z.infer<typeof filterSchema>;

export const listQuerySchema = filterSchema.extend({
  limit: whole(1, 500).default(100),
  offset: whole(0, 1_000_000).default(0),
});
export type ListQuery = z.infer<typeof listQuerySchema>;

export const trendQuerySchema = filterSchema.extend({
  utcOffset: whole(-840, 840).default(0).describe('In minutes east of UTC: where days begin.'),
});
export type TrendQuery = z.infer<typeof trendQuerySchema>;

const outcome = z.enum(['passed', 'flaky', 'failed']);

export const triagedTestSchema = z
  .object({
    testKey: z.string(),
    uiTestId: z.string().nullable().describe('Null for a test file that was run with `--server`.'),
    file: z.string().nullable(),
    name: z.string(),
    runs: z.int().describe('Without those that were cancelled or that the infrastructure broke.'),
    failures: z.int(),
    failRate: rate,
    flakeRate: rate.describe(
      'How often a try ended unlike the one before it, all else being equal: the commit and the baselines too.',
    ),
    topError: z.string().nullable().describe('The commonest error class.'),
    lastFailure: z
      .object({
        id: z.string(),
        cause: z.string().nullable(),
        hasVideo: z.boolean(),
        hasTrace: z.boolean(),
      })
      .nullable(),
    recent: z.array(z.object({ id: z.string(), outcome })).describe('Up to 20, newest first.'),
  })
  .meta({ id: 'TriagedTest' });
export type TriagedTest = z.infer<typeof triagedTestSchema>;

export const tableSchema = z.object({
  tests: z.array(triagedTestSchema),
  total: z.int(),
  pending: z.int().describe('Finished runs that are not counted yet.'),
});
export type Table = z.infer<typeof tableSchema>;

export const groupSchema = z
  .object({
    signature: z.string(),
    kind: z.enum(causeKinds),
    headline: z.string(),
    runs: z.int(),
    testCount: z.int(),
    firstAt: z.date(),
    lastAt: z.date(),
    tests: z
      .array(
        z.object({ testKey: z.string(), name: z.string(), runs: z.int(), lastRunId: z.string() }),
      )
      .describe('The 20 that it hit last.'),
  })
  .meta({ id: 'FailureGroup' });
export type Group = z.infer<typeof groupSchema>;

export const groupsSchema = z.object({ groups: z.array(groupSchema), total: z.int() });
export type Groups = z.infer<typeof groupsSchema>;

export const trendSchema = z.object({
  days: z.array(z.object({ day: z.iso.date(), passed: z.int(), flaky: z.int(), failed: z.int() })),
});
export type Trend = z.infer<typeof trendSchema>;

export const tryQuerySchema = z.object({
  try: whole(1, 100).optional().describe("By default, the last that didn't pass."),
  pageTree: z.enum(['true', 'false']).optional().describe('Adds what the page showed.'),
});

export const runDiagnosisSchema = diagnosisSchema
  .extend({
    otherTests: z.int().describe('How many others this cause has hit within 7 days.'),
    pageTree: z
      .string()
      .optional()
      .describe("The page's accessibility tree at each failure, if it was asked for and is kept."),
  })
  .meta({ id: 'Diagnosis' });
export type RunDiagnosis = z.infer<typeof runDiagnosisSchema>;

export const rebuiltSchema = z.object({ pending: z.int() });

import { dayMs } from '@matinee/basics';
import { shortText } from '@matinee/steps';
import { z } from 'zod';
import { runSummarySchema } from '../reading/schemas.ts';

const maxShards = 200;
const text = z.string().max(100_000);
const milliseconds = z
  .number()
  .min(0)
  .max(365 * dayMs);
const fileId = z
  .string()
  .regex(/^[\da-f]{64}$/)
  .describe('From `POST /suite-files`.');

export const suiteRequestSchema = z
  .strictObject({
    suite: shortText.describe("With a test's file and name, it ties the test's runs together."),
    tool: z.string().min(1).max(50).describe('What ran the tests, such as `playwright`.'),
    variant: shortText
      .optional()
      .describe('Tells apart the jobs that each run a part of the suite, such as one browser.'),
    branch: shortText.optional(),
    commit: shortText.optional(),
    environment: shortText.optional(),
    shard: z
      .strictObject({
        job: shortText.describe('Shards that give the same one make one batch.'),
        number: z.int().min(1).max(maxShards),
        total: z.int().min(1).max(maxShards),
        files: z
          .array(shortText)
          .max(5000)
          .optional()
          .describe("All the suite's files, to have them split by their past duration."),
      })
      .optional(),
  })
  .meta({ id: 'SuiteRequest' });
export type SuiteRequest = z.infer<typeof suiteRequestSchema>;

export const begunSuiteSchema = z
  .object({
    id: z.string().describe('For sending results. It is a run of the batch until it is ended.'),
    batchId: z.string(),
    otherFiles: z.array(z.string()).optional().describe('The files that other shards are to run.'),
  })
  .meta({ id: 'BegunSuite' });
export type BegunSuite = z.infer<typeof begunSuiteSchema>;

export const suiteFileSchema = z.object({ id: z.string() });

const stepSchema = z
  .strictObject({
    title: shortText,
    depth: z.int().min(0).max(20).optional().describe('How many steps are around it.'),
    isAssertion: z.boolean().optional(),
    startMs: milliseconds.optional(),
    durationMs: milliseconds.optional(),
    error: text.optional(),
    wasCaught: z.boolean().optional().describe("Its error didn't fail the test."),
  })
  .meta({ id: 'SuiteStep' });
export type SuiteStep = z.infer<typeof stepSchema>;

const screenSchema = z
  .strictObject({
    name: z.string().min(1).max(400),
    fileId,
    expectedFileId: fileId
      .optional()
      .describe('What the tool compared it with. Its verdict then stands, and ours fails nothing.'),
    os: z.string().min(1).max(100),
    step: z.int().min(0).optional().describe('The index of the step that took it.'),
  })
  .meta({ id: 'SuiteScreen' });
export type SuiteScreen = z.infer<typeof screenSchema>;

const trySchema = z
  .strictObject({
    status: z.enum(['passed', 'failed', 'cancelled']),
    durationMs: milliseconds.optional(),
    error: text.optional(),
    notes: z.array(z.string().max(2000)).max(100).optional(),
    steps: z.array(stepSchema).max(2000).optional().describe('Each before those inside it.'),
    attachments: z
      .array(
        z.strictObject({
          name: shortText.describe(
            'A report shows `screenshot.png`, `video.webm` and `trace.zip` in place.',
          ),
          contentType: z.string().regex(/^[\w.+-]{1,50}\/[ -~]{1,150}$/),
          fileId,
        }),
      )
      .max(200)
      .optional(),
  })
  .meta({ id: 'SuiteTry' });
export type SuiteTry = z.infer<typeof trySchema>;

const testSchema = z
  .strictObject({
    name: z.string().min(1).max(100_000),
    file: shortText.optional(),
    engine: z.string().min(1).max(100).optional().describe('By default, the tool.'),
    tries: z.array(trySchema).min(1).max(100).describe('The last one gives the verdict.'),
    screens: z
      .array(screenSchema)
      .max(1000)
      .optional()
      .describe("The last try's pictures to compare with baselines."),
  })
  .meta({ id: 'SuiteTest' });
export type SuiteTest = z.infer<typeof testSchema>;

export const suiteResultsSchema = z.strictObject({ tests: z.array(testSchema).min(1).max(100) });
export const storedResultsSchema = z.object({
  runs: z.array(runSummarySchema).describe('One for each test, in order.'),
});

export const suiteEndSchema = z.strictObject({
  error: text
    .min(1)
    .optional()
    .describe('What went wrong outside any test. The batch is then `broken`.'),
});

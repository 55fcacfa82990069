import { runStatuses, type Verdict } from '@matinee/results';
import { jsonCodec } from '@matinee/steps';
import { z } from 'zod';

const message = z.string().max(10_000);
const count = z.int().min(0);
const time = z.number().min(0);
const words = z.string().max(100_000).optional();

export const stepResultSchema = z.strictObject({
  status: z.enum(['passed', 'failed', 'skipped']),
  durationMs: time,
  error: message.optional(),
  unsupported: z.boolean().optional().describe("It was skipped because the phone can't do it."),
  clipId: z.string().max(100).optional(),
  digits: count.optional().describe('How long the one-time code was.'),
});
export type StepResult = z.infer<typeof stepResultSchema>;

export const loadFiguresSchema = z.strictObject({
  requests: count,
  failed: count,
  p50Ms: time,
  p95Ms: time,
  maxMs: time,
  fewestUsers: count,
  firstError: message.optional(),
});

export const elementSchema = z.strictObject({
  class: z.string().max(1000),
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  text: words,
  description: words,
  id: words,
  hint: words,
  clickable: z.boolean().optional(),
  editable: z.boolean().optional(),
  scrollable: z.boolean().optional(),
  checked: z.boolean().optional().describe('Only what can be checked has it.'),
});

export const screenSchema = z.strictObject({
  width: z.number().positive(),
  height: z.number().positive(),
  app: words,
  elements: z.array(elementSchema).max(5000),
});

/** What a phone says about a job of any queue. */
export const resultSchema = z.strictObject({
  error: message.optional(),
  steps: z.array(stepResultSchema).max(1000).optional(),
  load: loadFiguresSchema.optional(),
  screen: screenSchema.optional(),
});
export type Result = z.infer<typeof resultSchema>;

export interface Ending {
  status: Verdict;
  result: Result;
}

// The server's own errors put a few words before the phone's, so they can be longer.
const resultCodec = jsonCodec(
  "phone's result",
  resultSchema.extend({ error: z.string().optional() }),
);

export const resultOf = ({ result }: { result: string | null }): Result =>
  resultCodec.decode(result ?? '{}');

export const reportSchema = z.object({
  id: z.string(),
  name: z.string(),
  deviceId: z.string(),
  deviceName: z.string(),
  status: z.enum(runStatuses),
  error: z.string().optional(),
  createdBy: z.string(),
  createdAt: z.date(),
  startedAt: z.date().nullable(),
  finishedAt: z.date().nullable(),
});

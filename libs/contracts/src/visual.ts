import { rectangleSchema, visualDifferenceSchema } from '@matinee/results';
import { z } from 'zod';

// What a runner asks and tells about baselines. Its token says which test, row and branch.

const word = z.string().max(100);

export const screenSchema = z.object({
  stepKey: z.string().min(1).max(20_000),
  title: z.string().max(500),
  browser: word.min(1),
  viewport: word.describe('Empty for a device, whose model says as much.'),
  device: z.string().max(500),
  os: word.min(1),
});

export const foundBaselineSchema = z.object({
  baseline: z
    .object({
      id: z.string(),
      image: z.string().describe('A PNG, in base64.'),
      masks: z.array(rectangleSchema),
      threshold: z.number(),
      hasPending: z.boolean(),
    })
    .optional(),
});
export type FoundBaselineReply = z.infer<typeof foundBaselineSchema>;

export const captureSchema = z.object({
  screen: screenSchema,
  image: z.string().describe('A PNG, in base64, as is `diff`.'),
  change: z
    .object({
      baselineId: word,
      diff: z.string(),
      difference: visualDifferenceSchema,
      signature: word,
    })
    .optional(),
});

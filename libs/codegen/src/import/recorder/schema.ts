import { z } from 'zod';

export const recordingSchema = z.object({
  title: z.string({ error: 'is required in a Chrome Recorder recording' }),
  timeout: z.number().optional(),
  steps: z.array(z.looseObject({ type: z.string() })).max(20_000),
});

const selector = z.string().max(10_000);

export const recordedSchema = z
  .object({
    type: z.string(),
    target: z.string(),
    frame: z.array(z.int().min(0)).max(20),
    timeout: z.number(),
    selectors: z.array(z.union([selector, z.array(selector).min(1).max(20)])),
    assertedEvents: z.array(z.object({ url: z.string().optional() })),
    url: z.string(),
    value: z.string(),
    key: z.string(),
    button: z.string(),
    offsetX: z.number(),
    offsetY: z.number(),
    x: z.number(),
    y: z.number(),
    width: z.number(),
    height: z.number(),
    isMobile: z.boolean(),
    hasTouch: z.boolean(),
    expression: z.string(),
    operator: z.enum(['>=', '==', '<=']),
    count: z.number(),
    visible: z.boolean(),
    attributes: z.record(z.string(), z.string()),
    properties: z.record(z.string(), z.unknown()),
  })
  .partial();

export type Recorded = z.infer<typeof recordedSchema>;

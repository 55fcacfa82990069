import { nextCursor } from '@matinee/service-kit';
import { jsonCodec, outlineOf, stepsSchema } from '@matinee/steps';
import { z } from 'zod';
import { itemViewSchema, taskSettingsSchema } from '../conversations/schemas.ts';
import type { Source } from './markdown-file.ts';

export const maxDocuments = 500;

const path = z
  .string()
  .max(500)
  .regex(/^([^/]+\/)*[^/]+\.md$/, 'a path looks like shop/checkout.md')
  .refine((given) => !/[\p{Cc}\p{Cs}]/u.test(given), "can't hold control characters");
const text = z
  .string()
  .max(50_000)
  .refine((given) => !given.includes('\0'), "can't hold the NUL character");

export const documentInputSchema = z
  .strictObject({
    path,
    text,
    version: z
      .int()
      .min(0)
      .max(1_000_000_000)
      .optional()
      .describe('The one that you read, to be told if someone else has saved since.'),
  })
  .meta({ id: 'MarkdownInput' });
export type DocumentInput = z.infer<typeof documentInputSchema>;

const listedSchema = z.object({
  id: z.string(),
  path: z.string(),
  version: z.int(),
  updatedBy: z.string(),
  updatedAt: z.date(),
});
export const documentListSchema = z.object({ documents: z.array(listedSchema), nextCursor });

export const documentSchema = listedSchema
  .extend({
    text: z.string(),
    items: z.array(itemViewSchema).describe('How the text is read.'),
    problem: z.string().optional().describe("Why it can't run."),
    steps: stepsSchema.optional().describe('Those that are kept for this text.'),
  })
  .meta({ id: 'MarkdownDocument' });
export type DocumentView = z.infer<typeof documentSchema>;

export const runRequestSchema = taskSettingsSchema
  .extend({
    paths: z
      .array(z.string().max(500))
      .max(maxDocuments)
      .optional()
      .describe('Tests and folders. By default, all.'),
    documents: z
      .array(z.strictObject({ path, text }))
      .max(maxDocuments)
      .optional()
      .describe('Files to use in place of the saved ones.'),
    rerecord: z.boolean().optional().describe('Has the model record afresh, whatever is kept.'),
    heal: z.boolean().optional().describe('`false` neither heals nor repairs a lost target.'),
    recordVideo: z.boolean().optional().describe('For replays. By default, true.'),
    failOnWarnings: z.boolean().optional().describe('For replays. By default, false.'),
  })
  .meta({ id: 'MarkdownRunRequest' });
export type RunRequest = z.infer<typeof runRequestSchema>;

/** The files of a run, as they were when it was asked for. */
export interface RunFiles {
  order: Source[];
  rules: Source[];
}

const sources = z.array(z.object({ path: z.string(), text: z.string() }));
export const storedRunCodec = jsonCodec(
  'Markdown run',
  outlineOf<RunFiles & { request: RunRequest }>({
    order: sources,
    rules: sources,
    request: z.object({}),
  }),
);

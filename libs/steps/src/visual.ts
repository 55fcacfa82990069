import { z } from 'zod';
import { defineStep } from './definition.ts';
import { shortText } from './fields.ts';
import { targetSchema } from './target.ts';

export const visualCheckpoint = defineStep(
  'visualCheckpoint',
  {
    group: 'assertion',
    needs: ['capture'],
    title: 'Visual checkpoint',
    summary: 'Compares the screen with its baseline. The first run records one.',
    startsWith: { name: '' },
  },
  {
    name: shortText.optional().describe('What the screen is called, such as "Cart page".'),
    target: targetSchema.optional().describe('Only this element. By default, the viewport.'),
    fullPage: z.boolean().optional().describe('The whole page, from top to bottom.'),
    mask: z
      .array(targetSchema)
      .max(50)
      .optional()
      .describe('Elements to leave out, such as a clock. Each may match several, or none.'),
  },
  ({ target, fullPage }) =>
    target !== undefined && fullPage === true
      ? `can't have both "target" and "fullPage"`
      : undefined,
);

export const visualModes = ['off', 'warn', 'fail'] as const;

/** How a run compares screens. */
export const visualSettingsSchema = z.object({
  visualMode: z
    .enum(visualModes)
    .optional()
    .describe(
      '`warn` reports a changed screen, and `fail` fails its step. With `off`, the default, only checkpoints are compared, and they warn.',
    ),
  visualSteps: z
    .enum(['all', 'checkpoints'])
    .optional()
    .describe('What `warn` and `fail` compare. By default, the screen after every step.'),
  visualThreshold: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The share of pixels that may change, kept with each new baseline. By default, 0.'),
});
export type VisualSettings = z.infer<typeof visualSettingsSchema>;

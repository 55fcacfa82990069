// What a model has said about a run. None of it is a verdict.
import { z } from 'zod';

export const tokensSchema = z.object({ input: z.int(), output: z.int() }).meta({ id: 'Tokens' });
export type Tokens = z.infer<typeof tokensSchema>;

export const designFindingSchema = z.object({
  severity: z.enum(['high', 'medium', 'low']),
  title: z.string(),
  detail: z.string(),
});

export const visualAssessSchema = z
  .object({
    notEvaluated: z.string().optional().describe('Why nobody looked. There is then no score.'),
    score: z.number().optional().describe('From 0 to 100.'),
    verdict: z.enum(['good', 'acceptable', 'poor']).optional(),
    summary: z.string().optional(),
    findings: z.array(designFindingSchema).optional(),
    model: z.string().optional(),
    tokens: tokensSchema.optional(),
    image: z.string().optional().describe('The name of the artifact with the picture.'),
  })
  .meta({ id: 'VisualAssessment' });
export type VisualAssessment = z.infer<typeof visualAssessSchema>;

export const healAdviceSchema = z
  .object({
    choice: z.int().optional().describe('Which candidate it chose, from 0.'),
    reason: z.string().describe('Why it chose that one, or why there is no choice.'),
    model: z.string().optional(),
    tokens: tokensSchema.optional(),
  })
  .meta({ id: 'HealAdvice' });
export type HealAdvice = z.infer<typeof healAdviceSchema>;

export const describeTokens = ({ input, output }: Tokens): string => `${input} → ${output} tokens`;

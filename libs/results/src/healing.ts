import { targetSchema } from '@matinee/steps';
import { z } from 'zod';
import { healAdviceSchema } from './advice.ts';
import { boxSchema } from './visual.ts';

const rememberedSchema = z
  .object({
    description: z.string().describe('The element that the fingerprint was taken of, in words.'),
    target: targetSchema.describe('The target as the step has it.'),
  })
  .meta({ id: 'RememberedElement' });

const candidateSchema = z
  .object({
    description: z.string().describe('The element in words, such as `button "Save changes"`.'),
    target: targetSchema.describe("Finds this element, and can replace the step's target."),
    score: z.number().describe('How like the fingerprint it is, from 0 to 1.'),
    veto: z.string().optional().describe('Why it may not be used, whatever its score.'),
    box: boxSchema.optional().describe('Where it was in the viewport.'),
  })
  .meta({ id: 'HealCandidate' });
export type HealCandidate = z.infer<typeof candidateSchema>;

const subject = {
  field: z.enum(['target', 'to']).describe('Which target of the step. Only `drag` has a `to`.'),
  subflow: z.string().optional().describe('The id or path of the sub-flow that holds the step.'),
  before: rememberedSchema,
  ai: healAdviceSchema.optional().describe('What a model said, after the scorer had refused.'),
};

export const healSchema = z.object({ ...subject, after: candidateSchema }).meta({ id: 'Heal' });
export type Heal = z.infer<typeof healSchema>;

export const healRefusalSchema = z
  .object({
    ...subject,
    reason: z.string().describe('Why no candidate was used.'),
    nearest: z.array(candidateSchema).describe('The elements most like it, the nearest first.'),
  })
  .meta({ id: 'HealRefusal' });
export type HealRefusal = z.infer<typeof healRefusalSchema>;

import { phoneRunOriginSchema } from '@matinee/contracts';
import { jsonCodec } from '@matinee/steps';
import { z } from 'zod';

export const methods = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

export const loadOutlineSchema = z.object({
  method: z.enum(methods),
  url: z.string(),
  users: z.int(),
  seconds: z.int(),
});
export type LoadOutline = z.infer<typeof loadOutlineSchema>;

export const outlinedStepSchema = z.object({
  type: z.string(),
  name: z.string().optional(),
  target: z.string().optional(),
  disabled: z.boolean().optional(),
  allowFail: z.boolean().optional(),
  onlyIf: z.string().optional(),
  clipId: z.string().optional().describe('What it played, or recorded.'),
});
export type OutlinedStep = z.infer<typeof outlinedStepSchema>;

const outlineCodec = jsonCodec(
  'job outline',
  z.object({
    ...loadOutlineSchema.partial().shape,
    askedUsers: z.int().optional(),
    size: z.int().optional(),
    steps: z.array(outlinedStepSchema).optional(),
    // The runs of 0.1.0 have neither of these, and the runs service doesn't know them.
    runId: z.string().optional(),
    origin: phoneRunOriginSchema.optional(),
  }),
);

/** What is kept of a job once it has ended. It has nothing that the job typed or sent. */
export type Outline = z.infer<typeof outlineCodec>;

export const outlineOf = ({ outline }: { outline: string }): Outline =>
  outlineCodec.decode(outline);

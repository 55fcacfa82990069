import { listSchema, pickerSchema } from '@matinee/replay/authoring';
import { strategies, targetSchema } from '@matinee/steps';
import { z } from 'zod';

export const coordinate = z.number().min(-100_000).max(100_000);
export const point = { x: coordinate, y: coordinate };
export const text = z.string().max(1_000_000);

export const elementSchema = z
  .object({
    target: targetSchema.describe('Finds this element and no other.'),
    selector: z.string().describe('The same as one string, to pass as `match`.'),
    selectorKind: z.enum(strategies),
    description: z.string().describe('The target in words.'),
    text: z.string().describe('Its accessible name, else its text.'),
    tag: z.string(),
    role: z.string().optional(),
    value: z.string().optional().describe("A field's content. Never a password."),
    checked: z.boolean().optional(),
    enabled: z.boolean(),
    clickable: z.boolean(),
    editable: z.boolean(),
    scrollable: z.boolean().optional(),
    uniqueness: z
      .enum(['unique', 'several', 'none'])
      .optional()
      .describe(
        'On a device. `several`: it is told from its like only by `nth`. `none`: it has only a point.',
      ),
    x1: z.number(),
    y1: z.number(),
    x2: z.number(),
    y2: z.number(),
  })
  .meta({ id: 'LiveElement' });
export type LiveElement = z.infer<typeof elementSchema>;

const seen = {
  count: z.int().describe('How often it happened.'),
  lastAt: z.string().describe('When it last happened, in ISO form.'),
};

export const consoleEntrySchema = z
  .object({
    level: z.enum(['error', 'warning']),
    text: z.string(),
    location: z.string().optional().describe('The address and line of the script.'),
    ...seen,
  })
  .meta({ id: 'LiveConsoleEntry' });
export type ConsoleEntry = z.infer<typeof consoleEntrySchema>;

export const networkEntrySchema = z
  .object({
    method: z.string(),
    url: z.string(),
    status: z.int().optional(),
    failure: z.string().optional().describe('Why it never completed.'),
    ...seen,
  })
  .meta({ id: 'LiveNetworkEntry' });
export type NetworkEntry = z.infer<typeof networkEntrySchema>;

const id = z.string().describe('What `answer` refers to.');

export const promptSchema = z
  .discriminatedUnion('kind', [
    z.object({
      id,
      kind: z.literal('dialog'),
      dialogType: z.enum(['alert', 'confirm', 'prompt', 'beforeunload']),
      message: z.string(),
      defaultText: z.string(),
    }),
    z.object({ id, kind: z.literal('chooser'), multiple: z.boolean() }),
    z.object({ id, ...listSchema.shape }),
    z.object({ id, ...pickerSchema.shape }),
  ])
  .meta({
    id: 'LivePrompt',
    description:
      "A question that the browser draws outside the page, so a screencast can't show it.",
  });
export type Prompt = z.infer<typeof promptSchema>;

export const liveEventSchema = z
  .discriminatedUnion('type', [
    z.object({
      type: z.literal('page'),
      url: z.string(),
      title: z.string(),
      tabs: z.array(
        z.object({ id: z.string(), url: z.string(), title: z.string(), active: z.boolean() }),
      ),
      zoom: z.number().optional().describe('Pixels of a frame for each CSS pixel. By default, 1.'),
      snapshots: z
        .boolean()
        .optional()
        .describe('The engine has no screencast, so frames are few.'),
    }),
    z.object({ type: z.literal('prompt-opened'), prompt: promptSchema }),
    z.object({ type: z.literal('prompt-closed'), id: z.string() }),
    z.object({
      type: z.literal('notice'),
      text: z.string().describe("Such as why the start address didn't open."),
    }),
  ])
  .meta({ id: 'LiveEvent' });
export type LiveEvent = z.infer<typeof liveEventSchema>;

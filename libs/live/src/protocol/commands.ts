import { stepResultSchema } from '@matinee/results';
import {
  shortText,
  stepSchema,
  storageStateSchema,
  targetSchema,
  testSchema,
} from '@matinee/steps';
import { z } from 'zod';
import { actionRequestSchema } from './action.ts';
import { pilotCommands, screenshotRequest } from './piloting.ts';
import {
  boxSchema,
  consoleEntrySchema,
  elementSchema,
  networkEntrySchema,
  outlineSchema,
  point,
  promptSchema,
  text,
} from './shapes.ts';

const nothing = z.object({});
const truncated = z.boolean().describe('Whether some were left out.');
const dropped = z.int().describe('How many older entries the bounded journal has let go.');
const error = z.string().optional().describe('Why it failed. Then nothing was recorded.');

/** What a live session can be asked. Requests and replies are plain JSON. */
export const liveCommands = {
  inspect: {
    request: z.object({
      mode: z
        .enum(['elements', 'text', 'markdown', 'outline', 'links'])
        .optional()
        .describe('By default, `elements`.'),
    }),
    reply: z.object({
      url: z.string(),
      title: z.string(),
      elements: z.array(elementSchema).optional(),
      text: z.string().optional(),
      markdown: z.string().optional(),
      outline: outlineSchema.optional(),
      links: z.array(z.object({ text: z.string(), href: z.string() })).optional(),
      truncated,
    }),
  },
  find: {
    request: z.object({
      query: shortText.describe('Part of a label, a selector, a role or a tag.'),
      limit: z.int().min(1).max(100).optional().describe('By default, 10.'),
    }),
    reply: z.object({
      elements: z.array(elementSchema).describe('The best match first.'),
      total: z.int(),
      truncated,
    }),
  },
  action: {
    request: actionRequestSchema,
    reply: z.object({
      action: stepSchema.optional().describe('The step that was done. Raw input has none.'),
      result: stepResultSchema.optional(),
      prompt: promptSchema.optional().describe('A question that now waits for `answer`.'),
      error,
    }),
  },
  console: {
    request: nothing,
    reply: z.object({ entries: z.array(consoleEntrySchema), dropped }),
  },
  deviceLog: {
    request: nothing,
    reply: z.object({ lines: z.array(z.string()).describe('The latest 500.') }),
  },
  network: {
    request: z.object({
      failedOnly: z
        .boolean()
        .optional()
        .describe('Keeps requests that never completed, or have a status of 400 or more.'),
    }),
    reply: z.object({ entries: z.array(networkEntrySchema), dropped }),
  },
  pick: {
    request: z.object(point),
    reply: z.object({
      element: elementSchema.optional(),
      box: boxSchema.optional(),
      steps: z
        .array(stepSchema)
        .describe('Steps that fit the element. Assertions hold its current values.'),
    }),
  },
  count: {
    request: z.object({ target: targetSchema }),
    reply: z.object({
      count: z.int().describe('Visible matches.'),
      hidden: z.int(),
      boxes: z.array(boxSchema).describe('Of the first 50 visible matches.'),
      isPassword: z.boolean().optional().describe('A match is a password field.'),
      error: z.string().optional().describe('Such as a lost scope, or CSS that is not valid.'),
    }),
  },
  answer: {
    request: z.object({
      id: shortText.optional().describe('By default, the prompt that is open.'),
      accept: z.boolean().optional().describe('`false` dismisses it.'),
      text: text.optional().describe('For a `prompt` dialog.'),
      value: text.optional().describe("An option's value, or a picker's."),
      files: z
        .array(z.union([shortText, z.strictObject({ name: shortText, text })]))
        .max(100)
        .optional()
        .describe('For a chooser: file ids, or `{ name, text }`.'),
    }),
    reply: z.object({ error }),
  },
  replay: {
    request: z.object({
      script: z.object({ test: testSchema, subflows: z.record(z.string(), testSchema) }),
      upTo: z
        .int()
        .min(0)
        .optional()
        .describe('How many of its `steps` to run, after `before`. By default, all.'),
    }),
    reply: z.object({
      status: z.enum(['passed', 'failed']),
      before: z.array(stepResultSchema).optional(),
      steps: z.array(stepResultSchema),
      error: z.string().optional(),
    }),
  },
  saveState: { request: nothing, reply: z.object({ state: storageStateSchema }) },
  screenshot: {
    request: screenshotRequest,
    reply: z.object({ contentType: z.string(), data: z.string().describe('In Base64.') }),
  },
  flush: { request: nothing, reply: nothing },
  ...pilotCommands,
};

export type LiveCommand = keyof typeof liveCommands;
export type LiveRequest<Command extends LiveCommand> = z.infer<
  (typeof liveCommands)[Command]['request']
>;
export type LiveReply<Command extends LiveCommand> = z.infer<
  (typeof liveCommands)[Command]['reply']
>;

export function isLiveCommand(name: string): name is LiveCommand {
  return Object.hasOwn(liveCommands, name);
}

// The documented forms of the `action` and `act` routes.
import {
  coordinate,
  errorField,
  pageChangesSchema,
  promptSchema,
  rawInputSchemas,
  recordField,
  stepsFields,
  text,
} from '@matinee/live/protocol';
import { stepResultSchema } from '@matinee/results';
import { shortText, stepSchema, targetSchema } from '@matinee/steps';
import { z } from 'zod';

/** How the short forms name an element. */
const element = {
  match: targetSchema.optional().describe('Its text, a `selector` from inspect, CSS, or a target.'),
  x: coordinate.optional().describe('With `y`, in place of `match`: the element at this point.'),
  y: coordinate.optional(),
};

const waiting = { record: recordField, timeoutMs: z.int().min(1).max(60_000).optional() };

const shortAssertions = [
  'assertVisible',
  'assertHidden',
  'assertEnabled',
  'assertDisabled',
  'assertChecked',
  'assertUnchecked',
  'assertText',
  'assertValue',
  'assertAttribute',
  'assertCount',
  'assertURL',
  'assertTitle',
  'assertSMS',
] as const;

const wholeStep = z.object({
  action: z.literal('step').optional(),
  step: stepSchema,
  record: recordField,
});

const shortForms = [
  z.object({
    action: z.enum(['tap', 'click', 'tap-element', 'hover', 'check', 'uncheck']),
    ...element,
    ...waiting,
  }),
  z.object({ action: z.enum(['fill', 'type', 'select']), value: text, ...element, ...waiting }),
  z.object({
    action: z.literal('press'),
    key: shortText.optional().describe('Such as `Enter` or `Control+a`.'),
    value: shortText.optional().describe('In place of `key`.'),
    ...element,
    ...waiting,
  }),
  z.object({
    action: z.literal('assert'),
    assert: z.enum(shortAssertions),
    value: text.optional(),
    attribute: shortText.optional(),
    count: z.int().min(0).optional(),
    exact: z.boolean().optional(),
    not: z.boolean().optional().describe('Expects the opposite of `value`.'),
    ...element,
    ...waiting,
  }),
  z.object({
    action: z.enum(['navigate', 'goto']),
    url: text.optional(),
    value: text.optional().describe('In place of `url`.'),
    ...waiting,
  }),
  z.object({
    action: z.literal('checkpoint'),
    name: shortText.optional().describe('What the screen is called.'),
    fullPage: z.boolean().optional(),
    ...element,
    ...waiting,
  }),
  z.object({ action: z.enum(['back', 'forward', 'reload']), ...waiting }),
] as const;

export type ShortForm = z.infer<(typeof shortForms)[number]>;

export const actionSchema = z
  .discriminatedUnion('action', [wholeStep, ...shortForms, ...rawInputSchemas])
  .meta({ id: 'LiveAction' });
export type Action = z.infer<typeof actionSchema>;

export const actionReplySchema = z.object({
  action: stepSchema.optional().describe('The step that was done. Raw input has none.'),
  result: stepResultSchema.optional(),
  prompt: promptSchema.optional().describe('A question that now waits for `answer`.'),
  error: errorField,
});
export type ActionReply = z.infer<typeof actionReplySchema>;

export const actSchema = z.strictObject(stepsFields);
export type Act = z.infer<typeof actSchema>;

export const actReplySchema = z.object({
  done: z.array(z.string()).describe('Each step, as it was recorded.'),
  ...pageChangesSchema.shape,
});
export type ActReply = z.infer<typeof actReplySchema>;

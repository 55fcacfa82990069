import { shortText, stepSchema, targetSchema } from '@matinee/steps';
import { z } from 'zod';
import { coordinate, point, text } from './shapes.ts';

const record = z
  .boolean()
  .optional()
  .describe("Whether it joins the recording. By default, the session's `record`.");

/** How the short forms name an element. */
const element = {
  match: targetSchema.optional().describe('Its text, a `selector` from inspect, CSS, or a target.'),
  x: coordinate.optional().describe('With `y`, in place of `match`: the element at this point.'),
  y: coordinate.optional(),
};

const waiting = { record, timeoutMs: z.int().min(1).max(60_000).optional() };

const modifiers = z
  .array(z.enum(['Alt', 'Control', 'Meta', 'Shift']))
  .optional()
  .describe('Keys held down meanwhile.');

export const shortAssertions = [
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

const wholeStep = z.object({ action: z.literal('step').optional(), step: stepSchema, record });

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

const rawInput = [
  z.object({
    action: z.literal('pointer'),
    phase: z.enum(['down', 'move', 'up']),
    ...point,
    button: z.enum(['left', 'right', 'middle']).optional(),
    count: z
      .int()
      .min(1)
      .max(10)
      .optional()
      .describe('2 in the second press of a double click. By default, worked out from the timing.'),
    heldMs: z
      .int()
      .min(0)
      .optional()
      .describe('With `up`: on a device, it tells a tap from a long press.'),
    modifiers,
    record,
  }),
  z.object({
    action: z.literal('wheel'),
    ...point,
    deltaX: coordinate.optional(),
    deltaY: coordinate.optional(),
    record,
  }),
  z.object({
    action: z.literal('key'),
    key: shortText.describe("A `KeyboardEvent`'s `key`, or a chord such as `Control+a`."),
    phase: z.enum(['down', 'up']).optional().describe('By default, down and then up.'),
    modifiers,
    record,
  }),
  z.object({
    action: z.enum(['text', 'paste', 'compose']),
    text: text.describe('`compose` shows unfinished IME text, and `text` commits it.'),
    record,
  }),
  z.object({
    action: z.enum(['switch-tab', 'close-tab']),
    tab: shortText.describe('An id from the `page` event.'),
    record,
  }),
] as const;

export const actionRequestSchema = z
  .discriminatedUnion('action', [wholeStep, ...shortForms, ...rawInput])
  .meta({ id: 'LiveAction' });

export type ActionRequest = z.infer<typeof actionRequestSchema>;
export type ShortForm = z.infer<(typeof shortForms)[number]>;
export type RawInput = z.infer<(typeof rawInput)[number]>;

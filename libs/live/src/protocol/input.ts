import { shortText } from '@matinee/steps';
import { z } from 'zod';
import { coordinate, point, text } from './shapes.ts';

export const recordField = z
  .boolean()
  .optional()
  .describe("Whether it joins the recording. By default, the session's `record`.");

const modifiers = z
  .array(z.enum(['Alt', 'Control', 'Meta', 'Shift']))
  .optional()
  .describe('Keys held down meanwhile.');

/** What a mouse, a keyboard or a tab bar sends. */
export const rawInputSchemas = [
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
    record: recordField,
  }),
  z.object({
    action: z.literal('wheel'),
    ...point,
    deltaX: coordinate.optional(),
    deltaY: coordinate.optional(),
    record: recordField,
  }),
  z.object({
    action: z.literal('key'),
    key: shortText.describe("A `KeyboardEvent`'s `key`, or a chord such as `Control+a`."),
    phase: z.enum(['down', 'up']).optional().describe('By default, down and then up.'),
    modifiers,
    record: recordField,
  }),
  z.object({
    action: z.enum(['text', 'paste', 'compose']),
    text: text.describe('`compose` shows unfinished IME text, and `text` commits it.'),
    record: recordField,
  }),
  z.object({
    action: z.enum(['switch-tab', 'close-tab']),
    tab: shortText.describe('An id from the `page` event.'),
    record: recordField,
  }),
] as const;

export type RawInput = z.infer<(typeof rawInputSchemas)[number]>;

export const isRawInput = (request: { action?: string }): request is RawInput =>
  /^(pointer|wheel|key|text|paste|compose|switch-tab|close-tab)$/.test(request.action ?? '');

import { hourMs } from '@matinee/basics';
import { packageName, shortText, targetSchema as target, variables } from '@matinee/steps';
import { z } from 'zod';

const timeoutMs = z.int().min(1).max(hourMs).optional();
const text = z.string().max(10_000);
const from = shortText.optional();
const app = packageName.optional();

const flags = {
  name: shortText.optional(),
  disabled: z.boolean().optional(),
  allowFail: z.boolean().optional(),
  onlyIf: shortText.optional(),
  timeoutMs,
  // A saved test has these, and they don't change what a phone does.
  key: shortText.optional(),
  intent: shortText.optional(),
  heal: z.boolean().optional(),
};

const step = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & typeof flags & Shape, z.core.$strict> =>
  z.strictObject({ type: z.literal(type), ...flags, ...shape });

/** Those of a test's steps that a phone can do by itself, and the two for sound. */
const stepSchema = z
  .discriminatedUnion('type', [
    step('click', { target }),
    step('longPress', { target, ms: z.int().min(0).max(30_000).default(1000) }),
    step('fill', { target, value: text }),
    step('swipe', {
      direction: z.enum(['up', 'down', 'left', 'right']),
      target: target.optional(),
    }),
    step('back', {}),
    step('home', {}),
    step('assertVisible', { target }),
    step('assertHidden', { target }),
    step('assertText', { target, value: text, exact: z.boolean().optional() }),
    step('launch', { app }),
    step('deepLink', { url: text.min(1), app }),
    step('wait', { ms: z.int().min(0).max(hourMs) }),
    step('rotate', { to: z.enum(['portrait', 'landscape']) }),
    step('sms', { from }),
    step('otp', { target: target.optional() }),
    step('assertSMS', { from, value: text.optional() }),
    step('playAudio', { clipId: shortText }),
    step('recordAudio', { ms: z.int().min(100).max(60_000) }),
  ])
  .meta({ id: 'PhoneStep' });
export type PhoneStep = z.infer<typeof stepSchema>;

export const scenarioSchema = z
  .strictObject({
    name: shortText,
    app: app.describe('It is brought to the front first, with the data that it has.'),
    vars: variables.optional(),
    timeoutMs,
    testTimeoutMs: timeoutMs,
    steps: z.array(stepSchema).min(1).max(1000),
  })
  .meta({ id: 'Scenario' });
export type Scenario = z.infer<typeof scenarioSchema>;

import { type AimedStep, stepWith } from '@matinee/live/protocol';
import { catalogue, hasTrait, isAssertion, type Platform, type Step } from '@matinee/steps';
import { z } from 'zod';
import type { Site } from './site.ts';

const typesOn = (platform: Platform): string[] =>
  Object.entries(catalogue).flatMap(([type, { platforms }]) =>
    hasTrait({ type }, 'forAgent') && platforms.includes(platform) ? type : [],
  );

const text = z.string().optional();
const named = { ref: text, role: text, name: text, label: text, text, css: text, hasText: text };
const aim = z.strictObject(named);
const target = z.strictObject({ ...named, scope: aim.optional() });

/** One flat shape, because small models and some servers can't follow a union of thirty. */
const pageStepSchema = z.strictObject({
  type: z.enum(typesOn('web')),
  target: target
    .optional()
    .describe(
      '{"ref":"e12"} from a snapshot. For what is absent or counted: role with name, label, text or css.',
    ),
  value: text.describe(
    'What to fill, type or select, or the whole words or address segments to expect.',
  ),
  values: z.array(z.string()).optional().describe('assertTexts: all matches, in order.'),
  url: text.describe('goto: a path. switchTab: part of an address.'),
  key: text.describe('press: such as Enter.'),
  count: z.int().optional().describe('assertCount. For click, 2 is a double click.'),
  exact: z.boolean().optional(),
  not: z.boolean().optional(),
  to: aim.optional().describe('drag: where to.'),
  until: aim.optional().describe('scroll: until this shows.'),
  as: text.describe('extract: the name of a variable, to use as {{name}}.'),
  filename: text,
  dialog: z
    .strictObject({
      accept: z.boolean(),
      text,
      optional: z.boolean().optional().describe('It may not open.'),
    })
    .optional()
    .describe('If it raises one. The step fails if none opens.'),
  allowErrors: z
    .array(z.string())
    .optional()
    .describe('Only if the task expects a server error here: its address, such as **/api/pay.'),
});

const view = { ref: text, text, description: text, id: text, hasText: text };

/** It can't name another app, or leave its own by a link or by Home. */
const appStepSchema = pageStepSchema
  .pick({ value: true, values: true, key: true, count: true, exact: true, not: true, as: true })
  .extend({
    type: z.enum(typesOn('android')),
    target: z
      .strictObject({ ...view, scope: z.strictObject(view).optional() })
      .optional()
      .describe(
        '{"ref":"e12"} from a snapshot. For what is absent or counted: text, description or id.',
      ),
    until: z.strictObject(view).optional().describe('scroll: until this shows.'),
    direction: z
      .enum(['up', 'down', 'left', 'right'])
      .optional()
      .describe('swipe: where the finger goes.'),
    to: z
      .union([z.enum(['portrait', 'landscape']), z.strictObject(view)])
      .optional()
      .describe('rotate: which way. drag: where to.'),
    from: text.describe('sms waits for a code from this sender, and otp then enters it.'),
  });

export type ModelStep = z.infer<typeof appStepSchema | typeof pageStepSchema>;

export const stepSchemaFor = ({ platform }: Site): typeof appStepSchema | typeof pageStepSchema =>
  platform ? appStepSchema : pageStepSchema;

/** The step with a stand-in for each ref. Throws InvalidInput if it is no step. */
export const outlineOf = (step: AimedStep): Step => stepWith(step, () => ({ testId: 'ref' }));

const anyPage = /^\s*(\*|html|body|:root|main|div|html\s*>?\s*body)\s*$/i;
const wholePage = /^(document|main|generic)$/;

/** Why an assertion would pass on nearly any page, if it would. */
export function whyTrivial(step: Step): string | undefined {
  if (!isAssertion(step)) return undefined;
  const isExact = step.type === 'assertValue' || ('exact' in step && step.exact === true);
  const value = 'value' in step && typeof step.value === 'string' ? step.value.trim() : undefined;
  if (value === '' && !isExact) return 'every text contains the empty text';
  if (
    step.type === 'assertURL' &&
    !isExact &&
    'https://|http://|{{baseUrl}}/'.includes(value ?? '')
  )
    return 'every address contains that';
  const aimed = 'target' in step && typeof step.target === 'object' ? step.target : {};
  const isWhole = anyPage.test(aimed.css ?? '') || wholePage.test(aimed.role ?? '');
  return isWhole && step.type !== 'assertText' && aimed.hasText === undefined
    ? 'every page has that element'
    : undefined;
}

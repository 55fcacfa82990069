import { z } from 'zod';
import { point } from './fields.ts';

export const webStrategies = [
  'role',
  'label',
  'placeholder',
  'text',
  'testId',
  'alt',
  'title',
  'css',
] as const;
export const androidStrategies = ['id', 'description', 'class', 'point'] as const;
export const strategies = [...webStrategies, ...androidStrategies] as const;
export type Strategy = (typeof strategies)[number];
export type WebStrategy = (typeof webStrategies)[number];

export interface TargetQuery extends Partial<Record<Exclude<Strategy, 'point'>, string>> {
  point?: { x: number; y: number };
  name?: string;
  exact?: boolean;
  hasText?: string;
  scope?: Target;
  frame?: Target;
  nth?: number;
}

/** A plain string is visible text, else CSS. A bare word is never CSS. */
export type Target = string | TargetQuery;

const words = z.string().min(1).max(10_000);

const targetQuerySchema = z
  .strictObject({
    role: words.optional().describe('An ARIA role, such as `button`.'),
    name: words.optional().describe('The accessible name. Goes with `role`.'),
    label: words.optional().describe("The text of a field's label."),
    placeholder: words.optional().describe("A field's placeholder."),
    text: words.optional().describe('The text of the element.'),
    testId: words.optional().describe('The `data-testid` attribute.'),
    alt: words.optional().describe("An image's alternative text."),
    title: words.optional().describe('The `title` attribute.'),
    css: words.optional().describe('A CSS selector. It reaches into open shadow roots.'),
    id: words.optional().describe('On Android, a resource id, with or without its package.'),
    description: words.optional().describe('On Android, the content description.'),
    class: words.optional().describe('On Android, the class of the view, such as `Switch`.'),
    point: point
      .optional()
      .describe('On Android, pixels of the screen, for an element that has nothing else.'),
    exact: z
      .boolean()
      .optional()
      .describe('`false` matches a substring in any case. By default the whole text must match.'),
    hasText: words.optional().describe('Keeps only the matches that contain these whole words.'),
    get scope(): z.ZodOptional<z.ZodType<Target, Target>> {
      return targetSchema.optional().describe('A container, which must exist once.');
    },
    get frame(): z.ZodOptional<z.ZodType<Target, Target>> {
      return targetSchema.optional().describe('The `<iframe>` that holds the element.');
    },
    nth: z.int().min(0).optional().describe('Picks one of several visible matches, from 0.'),
  })
  .superRefine((target, context) => {
    const given = strategies.filter((strategy) => target[strategy] !== undefined);
    if (given.length !== 1) {
      const found = given.length === 0 ? 'none' : given.join(' and ');
      context.addIssue(
        `a target takes exactly one of ${webStrategies.join(', ')} (or on Android ${androidStrategies.join(', ')}), and this has ${found}`,
      );
    } else if (target.name !== undefined && target.role === undefined) {
      context.addIssue({ code: 'custom', path: ['name'], message: '"name" goes with "role"' });
    }
  })
  .meta({ id: 'TargetQuery' });

export const targetSchema: z.ZodType<Target, Target> = z
  .union([words, targetQuerySchema])
  .meta({ id: 'Target' });

export function strategyOf(target: TargetQuery): { strategy: Strategy; value: string } {
  for (const strategy of strategies) {
    const value = target[strategy];
    if (value !== undefined)
      return { strategy, value: typeof value === 'string' ? value : `${value.x}, ${value.y}` };
  }
  throw new Error(`A target takes one of ${strategies.join(', ')}`);
}

const strategyNames: Record<Exclude<Strategy, 'role' | 'css' | 'class' | 'point'>, string> = {
  label: 'field',
  placeholder: 'field with placeholder',
  text: 'text',
  testId: 'test id',
  alt: 'image',
  title: 'element titled',
  id: 'id',
  description: 'element described as',
};

/** Names a target for a person, such as `button "Remove" in listitem with "Ben"`. */
export function describeTarget(target: Target): string {
  if (typeof target === 'string') return JSON.stringify(target);
  const { strategy, value } = strategyOf(target);
  const parts = [
    strategy === 'role' || strategy === 'css' || strategy === 'class'
      ? value
      : strategy === 'point'
        ? `the point ${value}`
        : `${strategyNames[strategy]} ${JSON.stringify(value)}`,
  ];
  if (target.name !== undefined) parts.push(JSON.stringify(target.name));
  if (target.hasText !== undefined) parts.push(`with ${JSON.stringify(target.hasText)}`);
  if (target.nth !== undefined) parts.push(`(nth ${target.nth})`);
  if (target.scope !== undefined) parts.push(`in ${describeTarget(target.scope)}`);
  if (target.frame !== undefined) parts.push(`in frame ${describeTarget(target.frame)}`);
  return parts.join(' ');
}

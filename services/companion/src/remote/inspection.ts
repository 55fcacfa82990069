import { type TargetQuery, targetSchema } from '@matinee/steps';
import { z } from 'zod';
import { elementSchema, screenSchema } from '../jobs/results.ts';

type Screen = z.infer<typeof screenSchema>;
type Element = z.infer<typeof elementSchema>;

export const namedElementSchema = elementSchema
  .extend({
    target: targetSchema,
    uniqueness: z
      .enum(['unique', 'several', 'none'])
      .describe('`several`: it is told from its like only by `nth`. `none`: it has only a point.'),
  })
  .meta({ id: 'PhoneElement' });
export type NamedElement = z.infer<typeof namedElementSchema>;

export const inspectedSchema = screenSchema
  .extend({ elements: z.array(namedElementSchema) })
  .meta({ id: 'PhoneScreen' });
export type Inspected = z.infer<typeof inspectedSchema>;

/** The ways to name an element, best first. What was typed into a field is no name for it. */
function namesOf({ text, editable, description, id, hint }: Element): TargetQuery[] {
  const fields = { text: editable ? undefined : text, description, id, placeholder: hint };
  return Object.entries(fields).flatMap(([field, value = '']): TargetQuery[] => {
    const collapsed = value.replaceAll(/\s+/g, ' ').trim();
    return collapsed && collapsed.length <= 200 ? [{ [field]: collapsed }] : [];
  });
}

/** Gives each element a target that finds it and no other: by a name if one is its alone, else by its place. */
export function withTargets({ elements, ...screen }: Screen): Inspected {
  const counts = new Map<string, number>();
  const named = elements.map((element) => ({
    element,
    names: namesOf(element).map((name) => {
      const key = JSON.stringify(name);
      const nth = counts.get(key) ?? 0;
      counts.set(key, nth + 1);
      return { name, key, nth };
    }),
  }));
  return {
    ...screen,
    elements: named.map(({ element, names }) => {
      const { x, y, width, height } = element;
      const point = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
      const [first] = names;
      const unique = names.find(({ key }) => counts.get(key) === 1)?.name;
      return {
        ...element,
        target: unique ?? (first ? { ...first.name, nth: first.nth } : { point }),
        uniqueness: unique ? 'unique' : first ? 'several' : 'none',
      };
    }),
  };
}

/** The topmost, but for a layout that only lies over what a person sees there. */
export function elementAt({ elements }: Inspected, x: number, y: number): NamedElement | undefined {
  const under = elements.filter(
    (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
  );
  const telling = under.findLast(
    ({ text, description, clickable, editable, checked }) =>
      text || description || clickable || editable || checked !== undefined,
  );
  return telling ?? under.at(-1);
}

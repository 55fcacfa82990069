import { z } from 'zod';

const words = z.string().max(2000).optional();

/** What an element is like, in terms that any engine can give. Never a field's value. */
export const traitsSchema = z.object({
  tag: z.string().max(2000),
  role: words,
  inputType: words,
  /** It sends a form. */
  submits: z.boolean().optional(),
  /** Its accessible name, else its placeholder or its text. */
  label: words,
  /** What it shows, where that is not its label. */
  text: words,
  id: words,
  name: words,
  testId: words,
  classes: words,
  icon: words,
  /** Without the origin, if that is the page's own. */
  href: words,
  /** The title of the dialog, section or page that it is in. */
  heading: words,
  /** The words that are drawn near it. */
  neighbours: words,
  /** The texts of the row, card or group that it belongs to. */
  row: z.array(z.string().max(2000)).max(20).optional(),
  /** The page itself calls that a row or an item. */
  isInList: z.boolean().optional(),
  /** x, y, width and height, from the top left of its document. */
  box: z.array(z.number()).length(4),
  /** Its ancestors and itself, such as `/html[1]/body[1]/a[2]`. */
  path: z.string().max(20_000).optional(),
});
export type Traits = z.infer<typeof traitsSchema>;

export type Kind = 'field' | 'list' | 'toggle' | 'pressable' | 'plain';

const kindsByRole: [RegExp, Kind][] = [
  [/^(textbox|searchbox|spinbutton|slider)$/, 'field'],
  [/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/, 'toggle'],
  [/^(button|link|menuitem|tab|option|treeitem)$/, 'pressable'],
];

export function kindOf({ tag, role = '', inputType }: Omit<Traits, 'box'>): Kind {
  if (tag === 'select') return 'list';
  const byRole = kindsByRole.find(([roles]) => roles.test(role))?.[1];
  if (byRole) return byRole;
  if (tag === 'input' || tag === 'textarea' || inputType) return 'field';
  return tag === 'a' || tag === 'summary' || role === 'combobox' ? 'pressable' : 'plain';
}

/** Such as `button "Delete" in the row "Alice"`. */
export function describeTraits({ tag, role, label, id, classes, row, isInList }: Traits): string {
  const [firstClass] = classes?.split(' ') ?? [];
  const mark = id ? `#${id}` : firstClass && `.${firstClass}`;
  const place = row?.[0] && (isInList ? 'in the row' : label ? undefined : 'near');
  return [role ?? tag, label ? JSON.stringify(label) : mark, place && `${place} "${row?.[0]}"`]
    .filter(Boolean)
    .join(' ');
}

// Enters a one-time code into one field, or into a row of boxes that take a digit each.
import type { Obstacle, Outcome } from '@matinee/replay';
import { focus, rowTextOf } from './actions.ts';
import { setFocusedText } from './keys.ts';
import type { Phone } from './phone.ts';
import { is, isShown, type Screen, type View } from './tree.ts';
import { controlOf, elementOf, refOf } from './views.ts';

const notKept: Obstacle = { obstacle: "the field doesn't keep the code", begun: true };

const keeps = (field: View, digits: string): boolean =>
  field.text.replaceAll(/\D/g, '') === digits ||
  (is(field, 'password') && field.text.length === digits.length);

/** This field and those after it. None, once the app has moved on. */
function fieldsFrom({ views }: Screen, first: View): View[] {
  const fields = views.filter((view) => isShown(view) && controlOf(view) === 'text');
  const at = fields.findIndex((view) => refOf(view) === refOf(first));
  return at < 0 ? [] : fields.slice(at);
}

async function fillBox(phone: Phone, box: View, digit: string): Promise<Outcome> {
  const element = elementOf(box);
  phone.rows.set(element, rowTextOf(box));
  const focused = await focus(phone, element);
  if ('obstacle' in focused) return { ...focused, begun: true };
  await setFocusedText(phone, digit);
  return undefined;
}

/** `field` has the focus. An app often moves on at the last digit, and then there is nothing to read back. */
export async function enterCode(phone: Phone, field: View, code: string): Promise<Outcome> {
  const read = async (): Promise<View[]> =>
    fieldsFrom(await phone.rawScreen(), field).slice(0, code.length);
  phone.codeFields.add(refOf(field));
  await setFocusedText(phone, code);
  let boxes = await read();
  const [first] = boxes;
  if (!first || keeps(first, code)) return undefined;
  if (first.text.length > 1 || boxes.length < code.length) return notKept;

  for (const box of boxes) phone.codeFields.add(refOf(box));
  for (const [index, digit] of Array.from(code).entries()) {
    const box = boxes[index];
    if (!box) return notKept;
    // Some apps spread a pasted code over their boxes by themselves.
    if (!is(box, 'password') && keeps(box, digit)) continue;
    const obstacle = await fillBox(phone, box, digit);
    if (obstacle) return obstacle;
    boxes = await read();
  }
  return boxes.every((box, index) => keeps(box, code.charAt(index))) ? undefined : notKept;
}

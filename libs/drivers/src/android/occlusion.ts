// Android describes only the window in front, so what that hides may still be there.
import type { Phone } from './phone.ts';
import type { Screen } from './tree.ts';

/** A sheet's window fills the screen, and so can a tall alert's. */
const dialogParts = /:id\/(parentPanel|touch_outside)$/;

/** The keyboard can shorten an app's own window, so height says nothing. */
function isDialog({ views, box }: Screen): boolean {
  const fills = views.some(
    (view) => !view.parent && view.box.width >= 0.9 * box.width && view.box.y <= 0.1 * box.height,
  );
  return !fills || views.some(({ id }) => dialogParts.test(id));
}

/** Why this screen doesn't prove that something is absent, if it doesn't. */
export function whyUnseen(phone: Phone, screen: Screen): string | undefined {
  const front = screen.views[0]?.package;
  const expected = [phone.workingIn ?? [], phone.app ?? []].flat();
  if (front !== undefined && expected.length > 0 && !expected.includes(front))
    return `${front} is in front, and the screen of ${expected[0]} can't be read behind it`;
  if (!isDialog(screen)) return undefined;
  return 'a dialog is in front, and what is behind it can\'t be read. Close it first, or give the target a "scope" inside it';
}

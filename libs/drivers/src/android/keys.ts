import { setTimeout as sleep } from 'node:timers/promises';
import { suggestName } from '@matinee/steps';
import type { Phone } from './phone.ts';

/** Android's key codes, by the names that keys have on the web. */
const codes: Record<string, number> = {
  Home: 122,
  End: 123,
  Back: 4,
  ArrowUp: 19,
  ArrowDown: 20,
  ArrowLeft: 21,
  ArrowRight: 22,
  VolumeUp: 24,
  VolumeDown: 25,
  Tab: 61,
  Space: 62,
  Enter: 66,
  Backspace: 67,
  Menu: 82,
  Search: 84,
  PageUp: 92,
  PageDown: 93,
  Escape: 111,
  Delete: 112,
  AppSwitch: 187,
};
const metaStates: Record<string, number> = { Shift: 1, Alt: 2, Control: 4096, ControlOrMeta: 4096 };

export const homeKey = 3;
const keyboardLeavesMs = 2000;

function codeOf(key: string): number | undefined {
  if (/^[a-z]$/i.test(key)) return 29 + key.toLowerCase().charCodeAt(0) - 97;
  if (/^\d$/.test(key)) return 7 + Number(key);
  return Object.hasOwn(codes, key) ? codes[key] : undefined;
}

export function pressKey({ automator }: Phone, chord: string): Promise<void> {
  const parts = chord.split('+');
  const key = parts.pop() ?? '';
  const code = codeOf(key);
  if (code === undefined || parts.some((part) => !Object.hasOwn(metaStates, part)))
    throw new Error(`Android has no key "${chord}"${suggestName(key, Object.keys(codes))}`);
  const meta = parts.reduce(
    (sum, part) => sum | (metaStates[part] ?? 0),
    Number(/^[A-Z]$/.test(key)),
  );
  return automator.pressKeyCode(code, meta || undefined);
}

/** The keyboard is no part of the tree, so a tap on what lies under it would type. */
export async function putKeyboardAway(phone: Phone): Promise<void> {
  // An app can raise it at any time, so the device is asked each time.
  if (!(await phone.automator.isKeyboardShown())) return;
  await pressKey(phone, 'Back');
  // While it still counts as shown, the next call would press Back again and leave the screen.
  const until = performance.now() + keyboardLeavesMs;
  while (performance.now() < until && (await phone.automator.isKeyboardShown())) await sleep(50);
}

/** Through the accessibility service, so any Unicode works and no shell sees it. */
export async function setFocusedText({ automator }: Phone, text: string): Promise<void> {
  const [id = ''] = Object.values(await automator.active());
  await automator.mobileReplaceElementValue(id, text);
}

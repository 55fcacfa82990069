import { setTimeout as sleep } from 'node:timers/promises';
import { androidKeyCodes, suggestName } from '@matinee/steps';
import type { Phone } from './phone.ts';

const metaStates: Record<string, number> = { Shift: 1, Alt: 2, Control: 4096, ControlOrMeta: 4096 };

export const homeKey = 3;
const keyboardLeavesMs = 2000;

function codeOf(key: string): number | undefined {
  const name = /^[A-Z]$/.test(key) ? key.toLowerCase() : key;
  return Object.hasOwn(androidKeyCodes, name) ? androidKeyCodes[name] : undefined;
}

export function pressKey({ automator }: Phone, chord: string): Promise<void> {
  const parts = chord.split('+');
  const key = parts.pop() ?? '';
  const code = codeOf(key);
  if (code === undefined || parts.some((part) => !Object.hasOwn(metaStates, part)))
    throw new Error(
      `Android has no key "${chord}"${suggestName(
        key,
        Object.keys(androidKeyCodes).filter((name) => name.length > 1),
      )}`,
    );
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

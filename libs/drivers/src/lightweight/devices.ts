import type { MouseButton } from '@matinee/replay';
import type { Keyboard, Mouse } from '../web/devices.ts';
import type { Cdp } from './connection.ts';
import { lacks } from './lacks.ts';

const modifierBits: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const keyCodes: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
};
const aliases: Record<string, string> = {
  ControlOrMeta: 'Control',
  Space: ' ',
  NumpadEnter: 'Enter',
};

function describe(
  name: string,
  isShifted: boolean,
): { key: string; code: string; windowsVirtualKeyCode: number } {
  const letter = /^Key([A-Z])$/.exec(name)?.[1];
  const key = letter
    ? isShifted
      ? letter
      : letter.toLowerCase()
    : (aliases[name] ??
      name.replace(/^Digit(?=\d$)|(?<=^(Alt|Control|Meta|Shift))(Left|Right)$/, ''));
  const upper = key.toUpperCase();
  const functionKey = /^F(\d\d?)$/.exec(key)?.[1];
  const named = functionKey ? 111 + Number(functionKey) : keyCodes[key];
  if (named)
    return { key, code: key in modifierBits ? `${key}Left` : key, windowsVirtualKeyCode: named };
  if (!/^.$/su.test(key)) throw new Error(`Unknown key: "${name}"`);
  const code = /^[a-z]$/i.test(key)
    ? `Key${upper}`
    : /^\d$/.test(key)
      ? `Digit${key}`
      : key === ' '
        ? 'Space'
        : '';
  return { key, code, windowsVirtualKeyCode: code ? upper.charCodeAt(0) : 0 };
}

/** `typingInto` says how the focused field takes text. */
export function devicesOf(
  cdp: Cdp,
  typingInto: () => Promise<'keys' | 'whole'>,
): { mouse: Mouse; keyboard: Keyboard } {
  let modifiers = 0;
  let at = { x: 0, y: 0 };

  async function sendKey(type: 'keyDown' | 'keyUp', name: string): Promise<void> {
    const described = describe(name, (modifiers & 8) !== 0);
    const bit = modifierBits[described.key] ?? 0;
    modifiers = type === 'keyDown' ? modifiers | bit : modifiers & ~bit;
    const typed = described.key === 'Enter' ? '\r' : /^.$/su.exec(described.key)?.[0];
    const text = type === 'keyDown' && (modifiers & ~8) === 0 ? typed : undefined;
    await cdp.send('Input.dispatchKeyEvent', { type, modifiers, text, ...described });
  }

  async function sendMouse(
    type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
    button?: MouseButton,
    clickCount?: number,
  ): Promise<void> {
    await cdp.send('Input.dispatchMouseEvent', { type, ...at, modifiers, button, clickCount });
  }

  const keyboard: Keyboard = {
    down: (key) => sendKey('keyDown', key),
    up: (key) => sendKey('keyUp', key),
    async press(chord) {
      const keys = chord.split(/(?<=[^+])\+/);
      for (const key of keys) await sendKey('keyDown', key);
      for (const key of keys.toReversed()) await sendKey('keyUp', key);
    },
    async type(text) {
      if ((await typingInto()) === 'whole') return keyboard.insertText(text);
      for (const key of text) await Promise.all([sendKey('keyDown', key), sendKey('keyUp', key)]);
    },
    async insertText(text) {
      await typingInto();
      await cdp.send('Input.insertText', { text });
    },
  };
  const mouse: Mouse = {
    move(x, y) {
      at = { x, y };
      return sendMouse('mouseMoved');
    },
    down: ({ button = 'left', clickCount = 1 } = {}) =>
      sendMouse('mousePressed', button, clickCount),
    up: ({ button = 'left', clickCount = 1 } = {}) =>
      sendMouse('mouseReleased', button, clickCount),
    async click(x, y, { button, clickCount: count = 1 } = {}) {
      const sent = [mouse.move(x, y)];
      for (let clickCount = 1; clickCount <= count; clickCount++)
        sent.push(mouse.down({ button, clickCount }), mouse.up({ button, clickCount }));
      await Promise.all(sent);
    },
    wheel: () => Promise.reject(lacks('layout')),
  };
  return { mouse, keyboard };
}

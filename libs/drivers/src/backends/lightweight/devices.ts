import type { Typing } from '@matinee/probe';
import type { MouseButton } from '@matinee/replay';
import type { Keyboard, Mouse } from '../../web/devices.ts';
import type { Cdp } from './connection.ts';
import { lacks } from './lacks.ts';
import type { LightWorld } from './tab.ts';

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

/** `ask` calls the probe of the tab's own document, and gives nothing if that has gone. */
export function devicesOf(
  cdp: Cdp,
  ask: <Value>(call: (world: LightWorld) => Promise<Value>) => Promise<Value | undefined>,
): { mouse: Mouse; keyboard: Keyboard } {
  const typingInto = async (): Promise<Typing> =>
    (await ask((world) => world.ask('typingInto'))) ?? 'keys';
  let modifiers = 0;
  let at = { x: 0, y: 0 };

  async function sendKey(type: 'keyDown' | 'keyUp', name: string, typing: Typing): Promise<void> {
    const described = describe(name, (modifiers & 8) !== 0);
    const bit = modifierBits[described.key] ?? 0;
    modifiers = type === 'keyDown' ? modifiers | bit : modifiers & ~bit;
    const typed = described.key === 'Enter' ? '\r' : /^.$/su.exec(described.key)?.[0];
    const text = type === 'keyDown' && (modifiers & ~8) === 0 ? typed : undefined;
    if (typing !== 'script') {
      await cdp.send('Input.dispatchKeyEvent', { type, modifiers, text, ...described });
      return;
    }
    if (type === 'keyDown' && bit === 0 && modifiers & ~8)
      throw lacks('editing keys in a shadow root');
    const init = {
      ...described,
      keyCode: described.windowsVirtualKeyCode,
      shiftKey: modifiers === 8,
    };
    const goesOn = await ask((world) =>
      world.ask('keyFromScript', type === 'keyDown' ? 'keydown' : 'keyup', init),
    );
    if (goesOn && text) await cdp.send('Input.insertText', { text: text.replace('\r', '\n') });
  }

  async function sendMouse(
    type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
    button?: MouseButton,
    clickCount?: number,
  ): Promise<void> {
    await cdp.send('Input.dispatchMouseEvent', { type, ...at, modifiers, button, clickCount });
  }

  const keyboard: Keyboard = {
    down: async (key) => sendKey('keyDown', key, await typingInto()),
    up: async (key) => sendKey('keyUp', key, await typingInto()),
    async press(chord) {
      const keys = chord.split(/(?<=[^+])\+/);
      const typing = await typingInto();
      for (const key of keys) await sendKey('keyDown', key, typing);
      for (const key of keys.toReversed()) await sendKey('keyUp', key, typing);
    },
    async type(text) {
      const typing = await typingInto();
      if (typing === 'whole' && /^[-+]$|\.$/.test(text)) throw lacks('unfinished numbers');
      if (typing === 'whole') return keyboard.insertText(text);
      for (const key of text) {
        const down = sendKey('keyDown', key, typing);
        if (typing === 'script') await down;
        await Promise.all([down, sendKey('keyUp', key, typing)]);
      }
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
      // Each event can change the page, and with it every made-up place.
      const follow = async (sent: Promise<void>): Promise<void> => {
        const [, point = at] = await Promise.all([sent, ask((world) => world.ask('aimedPoint'))]);
        at = point;
      };
      await follow(mouse.move(x, y));
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        await follow(mouse.down({ button, clickCount }));
        const released = mouse.up({ button, clickCount });
        await (clickCount < count ? follow(released) : released);
      }
    },
    wheel: () => Promise.reject(lacks('layout')),
  };
  return { mouse, keyboard };
}

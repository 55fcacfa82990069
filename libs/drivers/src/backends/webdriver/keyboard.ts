import type { Keyboard } from '../../web/devices.ts';

/** The keys that WebDriver numbers from U+E000, by Playwright's names. A dash is one that has none. */
const numbered =
  `- Cancel Help Backspace Tab Clear Enter NumpadEnter Shift Control Alt Pause Escape -
  PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete - -
  Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
  NumpadMultiply NumpadAdd - NumpadSubtract NumpadDecimal NumpadDivide - - - - - - -
  F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Meta`.split(/\s+/);

const printed: Record<string, string> = {
  Space: ' ',
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};

interface KeyAction {
  type: 'keyDown' | 'keyUp';
  value: string;
}

function keyValue(key: string, isMac: boolean): string {
  if (Array.from(key).length === 1) return key;
  const name = key
    .replace(/^ControlOrMeta$/, isMac ? 'Meta' : 'Control')
    .replace(/^(Shift|Control|Alt|Meta)(Left|Right)$/, '$1');
  const number = numbered.indexOf(name);
  if (number >= 0) return String.fromCodePoint(0xe000 + number);
  const character = /^(?:Key([A-Z])|Digit(\d))$/.exec(name)?.slice(1).join('').toLowerCase();
  const value = character ?? (Object.hasOwn(printed, name) ? printed[name] : undefined);
  if (value === undefined) throw new Error(`Unknown key: "${key}"`);
  return value;
}

interface KeyPort {
  isMac: boolean;
  perform: (actions: KeyAction[]) => Promise<void>;
  insertText: Keyboard['insertText'];
}

export function keyboardOf({ isMac, perform, insertText }: KeyPort): Keyboard {
  const down = (key: string): KeyAction => ({ type: 'keyDown', value: keyValue(key, isMac) });
  const up = (key: string): KeyAction => ({ type: 'keyUp', value: keyValue(key, isMac) });
  return {
    down: async (key) => perform([down(key)]),
    up: async (key) => perform([up(key)]),
    async press(chord) {
      const keys =
        chord.match(/.[^+]*(\+|$)/gsu)?.map((key) => key.replace(/(?<=.)\+$/su, '')) ?? [];
      await perform([...keys.map(down), ...keys.toReversed().map(up)]);
    },
    async type(text) {
      // WebDriver would take a character of the private use area for a key such as Enter.
      for (const [index, part] of text.split(/([\uE000-\uF8FF]+)/).entries()) {
        if (index % 2 === 1) await insertText(part);
        else if (part) await perform(Array.from(part).flatMap((key) => [down(key), up(key)]));
      }
    },
    insertText,
  };
}

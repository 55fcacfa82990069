import type { MouseButton } from '@matinee/replay';

export interface Press {
  button?: MouseButton;
  clickCount?: number;
}

/** Real input. Points are in CSS pixels of the tab's viewport. */
export interface Mouse {
  move: (x: number, y: number, options?: { steps?: number }) => Promise<void>;
  down: (press?: Press) => Promise<void>;
  up: (press?: Press) => Promise<void>;
  /** Moves, then presses and releases `clickCount` times. */
  click: (x: number, y: number, press?: Press) => Promise<void>;
  wheel: (x: number, y: number) => Promise<void>;
}

/** Keys have Playwright's names, such as `Enter`, `KeyA` or `ControlOrMeta`. */
export interface Keyboard {
  down: (key: string) => Promise<void>;
  up: (key: string) => Promise<void>;
  /** A key or a chord, such as `Control+a`. */
  press: (chord: string) => Promise<void>;
  /** A key for each character, of any script. The text has no control characters. */
  type: (text: string) => Promise<void>;
  /** The same, with no turn for the page between two keys. */
  typeAtOnce?: (text: string) => Promise<void>;
  /** At once, as an input method does. */
  insertText: (text: string) => Promise<void>;
}

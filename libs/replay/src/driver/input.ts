import type { Point, UiElement } from './element.ts';

export type MouseButton = 'left' | 'right' | 'middle';
export type Modifier = 'Alt' | 'Control' | 'ControlOrMeta' | 'Meta' | 'Shift';

export interface ClickOptions {
  position?: Point;
  button?: MouseButton;
  count?: number;
  modifiers?: Modifier[];
  /** Ends a click whose press the app has seen already, and keeps the second press from it. */
  resume?: boolean;
}

export interface FillOptions {
  /** The focus is checked before every key. */
  secret: boolean;
  /** Between two keys, the page gets no turn, one turn, or the time to draw. By default one turn. */
  pace?: 'at once' | 'in turn' | 'slowly';
}

export interface FileContent {
  name: string;
  contentType: string;
  data: Buffer;
}

/** Why an action can't be done yet, such as "it is covered by <div>". The app saw none of it. */
export interface Obstacle {
  obstacle: string;
  /** The exception: some keys, or the press of a click, had arrived by then. */
  begun?: boolean;
  /** It may pass when an animation ends. */
  mayBeAnimated?: boolean;
}

/** Nothing, once an action is done. */
export type Outcome = Obstacle | undefined;

export interface ScrollRequest {
  /** `page` goes most of one screenful down, so that no row of a virtual list is passed over. */
  move: Partial<Point> | 'top' | 'bottom' | 'page';
}

/** Each makes one try, with real input. Waiting and trying again are the replayer's job. */
export interface Actions {
  click: (element: UiElement, options?: ClickOptions) => Promise<Outcome>;
  hover: (element: UiElement, position?: Point) => Promise<Outcome>;
  /** Moves the focus to an element. For `keys`, one that has it already keeps its caret. */
  focus: (element: UiElement, purpose: 'keys' | 'append') => Promise<Outcome>;
  /** Replaces a field's content. */
  fill: (element: UiElement, text: string, options: FillOptions) => Promise<Outcome>;
  /**
   * Puts `filler` for each character of a field, and of each password field beside it that holds this text.
   * Says whether there were any, or nothing if its page is on its way out.
   */
  overwrite?: (element: UiElement, text: string, filler: string) => Promise<boolean | undefined>;
  /** Chooses options by label or value, and gives the value that the list should now have, and that of its first option. */
  select: (
    element: UiElement,
    options: string[],
  ) => Promise<Obstacle | { value: string; heading?: string }>;
  /** Presses on an element and starts to drag it. `drop` or `abortDrag` ends the drag. */
  grab: (element: UiElement, position?: Point) => Promise<Outcome>;
  drop: (element: UiElement, position?: Point) => Promise<Outcome>;
  /** Ends the animations that keep an element moving or covered, if they would end in this time. Says whether it did. */
  finishAnimations?: (element: UiElement, withinMs: number) => Promise<boolean | undefined>;
  abortDrag: () => Promise<void>;
  scrollIntoView: (element: UiElement) => Promise<Outcome>;
  /** Scrolls an element, else the page. */
  scroll: (
    element: UiElement | undefined,
    request: ScrollRequest,
  ) => Promise<Obstacle | { moved: boolean }>;
}

/** Monaco, CodeMirror and Ace, for an element that has `drawnCode`. */
export interface CodeEditors {
  /** One that has the focus keeps its caret. In another, the caret goes to the end. */
  focus: (editor: UiElement) => Promise<Outcome>;
  /** At the caret, in a way that closes no bracket and indents nothing. */
  paste: (editor: UiElement, text: string) => Promise<Outcome>;
  replace: (editor: UiElement, text: string) => Promise<Outcome>;
  /** All of its text, drawn or not. It takes the focus, and leaves the caret at the end. */
  read: (editor: UiElement) => Promise<Obstacle | { text: string }>;
}

/** Input that is aimed at no element. Points are in CSS pixels of the viewport. */
export interface RawInput {
  pointer: (
    phase: 'down' | 'move' | 'up',
    at: Point,
    options?: { button?: MouseButton; count?: number; heldMs?: number },
  ) => Promise<void>;
  wheel: (at: Point, by: Point) => Promise<void>;
  /** A key or a chord, such as `Enter` or `Control+a`. With no phase, down and up. */
  key: (key: string, phase?: 'down' | 'up') => Promise<void>;
  /** Presses a key for each character. */
  type: (text: string) => Promise<void>;
  /** Inserts text at once, as a paste or an input method does. */
  insertText: (text: string) => Promise<void>;
}

export const isPasteChord = (chord: string): boolean =>
  /(Control|Meta).*\+(v|KeyV)$|Shift.*\+Insert$/i.test(chord);

import type { ElementSnapshot } from '@matinee/heal';
import type { Step, Target, TargetQuery } from '@matinee/steps';
import type { Box, ControlKind, Point } from './element.ts';

/** An element, with a target that finds it and no other. Its strings are text, not templates. */
export interface NamedElement {
  target: TargetQuery;
  /** Doesn't rest on the element's own text, so that an assertion can check that text. */
  anchor?: TargetQuery;
  tag: string;
  role?: string;
  /** Its accessible name, else its text. */
  label: string;
  text: string;
  control?: ControlKind;
  /** Never a password. */
  value?: string;
  /** For a password field, a name for its secret. */
  secretName?: string;
  /** The labels of the chosen options of a list. */
  chosen?: string[];
  checked?: boolean;
  enabled: boolean;
  clickable: boolean;
  /** It can be used, and doesn't count as visible. `styled` is seen by its label or by what is drawn under it. */
  unseen?: 'transparent' | 'styled';
  scrollable?: boolean;
  /** On a device: `several` rests on its place among its like, and `none` on a point. */
  uniqueness?: 'unique' | 'several' | 'none';
  box: Box;
  origin: string;
  /** Where the point that was asked about lies in it, if that matters to a click. */
  position?: Point;
}

export interface Survey {
  /** With a query, each has its rank, and the lowest is the best. */
  elements: (NamedElement & { rank: number; handle: string })[];
  total: number;
}

/** A control, a line of text, or a part of the page that holds some. */
export interface PageNode {
  /** Leads back to its element, for as long as that stands for the same thing. */
  handle?: string;
  /** Text has none. */
  role?: string;
  name?: string;
  /** An id or a class, where a control has no name. */
  hint?: string;
  isControl?: boolean;
  /** Never a password. */
  value?: string;
  options?: string[];
  states?: string[];
  /** For a frame, what its document's seat is called. */
  frame?: string;
  children?: PageNode[];
}

/** By default, every control that shows. */
export interface LocatorQuery {
  handle?: string;
  selector?: string;
  styles?: string[];
  limit: number;
}

/** Its CSS and XPath hold within its frame, and within the last of its shadow hosts. */
export interface Locator {
  handle: string;
  css: string;
  xpath?: string;
  shadowHosts?: string[];
  frame?: TargetQuery;
  tag: string;
  text: string;
  attributes: Record<string, string>;
  styles?: Record<string, string>;
  visible: boolean;
  box: Box;
}

export interface PageOutline {
  headings: { level: number; text: string }[];
  landmarks: { role: string; name: string }[];
  forms: {
    name: string;
    fields: { label: string; type: string; required: boolean }[];
    buttons: string[];
  }[];
}

/** What a person sees of a document, through its shadow roots. */
export interface Contents {
  text: string;
  html: string;
  outline: PageOutline;
  links: { text: string; href: string }[];
}

/** A list or picker that the browser draws outside the page. */
export type Picker =
  | {
      kind: 'select';
      box: Box;
      options: {
        label: string;
        value: string;
        group?: string;
        selected: boolean;
        disabled: boolean;
      }[];
    }
  | {
      kind: 'picker';
      box: Box;
      inputType: 'date' | 'time' | 'datetime-local' | 'month' | 'week' | 'color';
      value: string;
      min: string;
      max: string;
    };

/** One thing that a person did, as the step that repeats it. Its strings are text, not templates. */
export interface Act {
  step: Step;
  /** The hovers and scrolls that made its target show. */
  before?: Step[];
  /** The same for acts on one control, until the app starts that control afresh. */
  subject?: string;
  /** It only moved the focus or the caret, within its subject or to anywhere. */
  leadIn?: 'subject' | 'anywhere';
  /** It is the outcome of the key that was just pressed, and takes that step's place. */
  absorbsKey?: boolean;
  /** The step's value is a password. */
  secret?: { name: string; origin: string };
}

export type Gesture =
  | { kind: 'act'; act: Act }
  /** A button is down. It counts as this act unless `release` says otherwise. */
  | { kind: 'press'; act: Act }
  | { kind: 'release'; act: Act | null }
  | {
      kind: 'files';
      /** The input, unless it is not in the document. */
      target?: TargetQuery;
      files: { name: string; contentType: string; base64: string }[];
    }
  /** An element has been named, for a step that may follow. Its target has no `frame`. */
  | { kind: 'sighted'; target: TargetQuery; sighting: ElementSnapshot }
  | { kind: 'picker'; picker?: Picker }
  | { kind: 'notice'; text: string };

export type Observation = { tab: string } & (
  | (Gesture & { url: string })
  | { kind: 'answered'; dialog: string; accept: boolean; text: string }
  /** A navigation that the browser began and not the page, as from its address bar. */
  | { kind: 'steered'; to: 'back' | 'forward' | 'reload' | { url: string }; from: string }
  | { kind: 'titled'; title: string }
);

/** What writing a test needs beyond replaying one. It all covers frames and open shadow roots. */
export interface Authoring {
  /** Reports trusted input in every tab, in order. Call it once, before the other members. */
  observe: (listener: (observation: Observation) => void) => Promise<void>;
  /** Resolves once input to any open document would be observed. */
  ready: () => Promise<void>;
  /** Resolves once all input so far has been reported. `forget` drops hovers that are still due. */
  settle: (options?: { forget?: boolean }) => Promise<void>;
  /** The elements of the current tab that can be used or read, or those that fit a query. */
  survey: (options: { query?: string; limit: number }) => Promise<Survey>;
  /** One for each document that shows, the tab's own first. */
  read: <Kind extends keyof Contents>(kind: Kind) => Promise<Contents[Kind][]>;
  /** What shows of the current tab, each frame in its place. */
  tree: () => Promise<PageNode[]>;
  /** The element behind a handle, unless it has left the tab or now stands for something else. */
  recall: (handle: string) => Promise<NamedElement | 'gone' | 'changed'>;
  locators: (query: LocatorQuery) => Promise<{ locators: Locator[]; total: number }>;
  elementAt: (point: Point) => Promise<NamedElement | undefined>;
  /** Names the control that a match of `find` stands for. With no target, the focused one. */
  describe: (target: Target | undefined, box: Box) => Promise<NamedElement | undefined>;
  /** The controls that have exactly this label, name, placeholder or text. */
  controlsCalled: (words: string) => Promise<NamedElement[]>;
  /** Closes the open list or picker, with this value chosen. Says why if it can't be chosen. */
  choose: (value: string | undefined) => Promise<string | undefined>;
  /** Shows an input method's unfinished text. `input.insertText` commits it. */
  compose: (text: string) => Promise<void>;
}

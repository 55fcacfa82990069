// What the checks need of an engine, and of the scripts that it runs for them in a page.
import type { CheckedElement, PerfMetric } from '@matinee/results';
import type { Severity } from '@matinee/steps';

/** An element as its own document knows it. */
export type LocalElement = Omit<CheckedElement, 'frames'>;

export interface Measurement {
  rule: string;
  severity: Severity;
  message: string;
  detail?: string;
  ref: string;
}

export interface Field {
  ref: string;
  /** An input's type, or `textarea` or `select`. */
  type: string;
  label: string;
  /** Its `name`, `id` and `autocomplete`. */
  hints: string;
  value: string;
  required: boolean;
  checked?: boolean;
  min?: string;
  max?: string;
  minLength?: number;
  maxLength?: number;
  options?: { label: string; value: string }[];
}

export interface Form {
  ref: string;
  /** Its label, legend or heading. */
  title: string;
  isSearch: boolean;
  fields: Field[];
  /** The hidden fields, and the button's own name and value. */
  sends: [name: string, value: string][];
}

/** What the page says about a control. Each block of text is one line. */
export interface Surroundings {
  /** Its dialog's name, or the headings that it stands under. */
  headings: string[];
  /** The text of its dialog or its form, and what stands just before and after it. */
  passage: string;
  /** The lists and tables just before it, and the page's totals. */
  nearby: string;
}

export interface Control extends Surroundings {
  ref: string;
  /** With `enter`, it is the field of a form that has no button. */
  kind: 'button' | 'link' | 'enter';
  name: string;
  /** What shows on it and its tooltips, where a label may say something else. */
  captions: string[];
  /** The ids, classes, icon names and handlers of it and its content. */
  markup: string;
  language: string;
  /** What its markup says that it will ask for. */
  requests: { method: string; url: string }[];
  asksFirst: boolean;
  form?: Form;
  element: LocalElement;
}

/** What a document shows, in as much detail as it takes to tell that it broke. */
export interface Look {
  url: string;
  isLoading: boolean;
  isErrorPage: boolean;
  isBlank: boolean;
  hasBlankMain: boolean;
  /** Its title and headings, and all the text of a short page. */
  headlines: string[];
  hasSignInForm: boolean;
  hasInvalidField: boolean;
  /** Which of the values that were asked about are in its text, and in its fields. */
  inText: string[];
  inFields: string[];
}

export interface AxeNode {
  /** Its frames and then itself, each as a selector that only `refsOf` reads. */
  path: string[];
  detail?: string;
  severity: Severity;
}

export interface AxeOutcome {
  version: string;
  violations: { id: string; help: string; helpUrl: string; nodes: AxeNode[] }[];
  /** The texts whose contrast it left open. */
  undecided: { path: string[]; why: string }[];
}

export interface Timings {
  url: string;
  /** Where the page is now, if a script has moved it on. */
  currentUrl: string;
  values: Partial<Record<PerfMetric, number>>;
  resources: { type: string; bytes?: number }[];
}

/** Each script is loaded into a document when it is first called there. All of it crosses as JSON. */
export interface PageScripts {
  reader: {
    /** Waits, for a bounded time, for the page to load and its transitions to end. */
    calm: (maxMs: number) => Promise<void>;
    frames: () => string[];
    describe: (refs: string[]) => (LocalElement | null)[];
    /** Gives the faults of these texts, and how many it can't judge. */
    contrast: (refs: string[]) => { faults: Measurement[]; undecided: number };
    /** How many elements it has. */
    size: () => number;
    /** The measurements that stand in for axe-core. */
    basics: () => Measurement[];
    controls: () => Control[];
    look: (values: string[]) => Look;
    /** The browser's own objection to a form's values. */
    objection: (formRef: string) => string | undefined;
  };
  axe: {
    run: (context: string | null) => Promise<{
      partial: string;
      frames: { selector: string; context: string; ref?: string }[];
    }>;
    finish: (partials: (string | null)[]) => Promise<AxeOutcome>;
    refsOf: (selectors: string[]) => (string | null)[];
  };
  vitals: { measure: (maxMs: number) => Promise<Timings> };
}

export type ScriptName = keyof PageScripts;

/** A script's functions, as they are called from outside the page. */
export type Remote<Script> = {
  [Name in keyof Script]: Script[Name] extends (...given: infer Given) => infer Result
    ? (...given: Given) => Promise<Awaited<Result>>
    : never;
};

/** One document of the current tab. Calls reject once it has gone. */
export interface PageDocument {
  /** Where its viewport lies in the tab's. */
  place: { x: number; y: number; scale: number };
  script: <Name extends ScriptName>(name: Name) => Remote<PageScripts[Name]>;
  /** The document in one of its frames, whatever its origin. */
  enter: (frameRef: string) => Promise<PageDocument>;
  /** The ref by which the driver's actions know one of its elements. */
  driverRef: (ref: string) => string;
}

/** Runs the checks' scripts out of the page's reach. */
export interface Documents {
  top: () => Promise<PageDocument>;
  /** Has pages keep the timings of all their requests, from their next load on. */
  keepTimings: () => Promise<void>;
}

export interface OutgoingRequest {
  method: string;
  url: string;
  /** Their names are in lower case. */
  headers: Record<string, string>;
  body?: string;
  /** It would load a page in another tab, whose redirects can't be guarded in time. */
  opensTab?: boolean;
}

/** Keeps requests from leaving the browser. */
export interface Gate {
  /** Asks about each request of the current user, until the function that it gives is called. */
  guard: (mayLeave: (request: OutgoingRequest) => boolean) => Promise<() => Promise<void>>;
}

/** The global under which a script keeps its functions. */
export const scriptGlobal = (name: ScriptName): string => `matineeChecks_${name}`;

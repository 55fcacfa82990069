// The little that the replayer's rules need to know of Matinee's steps, drivers and packages.
import type { UiElement } from '../../../replay/src/driver/element.ts';
import type { Download, Exchange, SocketEvent } from '../../../replay/src/driver/facets.ts';
import type { WorkTracking } from '../../../replay/src/driver/work.ts';
import type { Journal } from '../../../replay/src/journal.ts';
import type { LateChecks } from '../../../replay/src/settling/late-checks.ts';
import type { Settling } from '../../../replay/src/settling/settling.ts';
import type { Patience } from './patience.ts';

export interface Step {
  type: string;
  /** What it does, in words. */
  title: string;
  url: string;
  allowFail?: boolean;
  status?: number;
  method?: string;
  since?: string;
  requestContains?: string;
  bodyContains?: string;
  jsonPath?: string;
  value?: string;
  matches?: string;
  not?: boolean;
  direction?: string;
  filename?: string;
  contains?: string;
}

export type StepOf<_Type> = Step;
export type Target = string | { nth?: number };
export type Message = never;
export type Handlers<Type extends string> = Record<
  Type,
  (step: Step, context: StepContext, written: Step) => Promise<void>
>;

/** A step that has begun. What it set off can still fail it after it has ended. */
export interface StepRecord {
  step: Step;
  /** The block that holds it. */
  parent?: StepRecord;
  allowErrors: string[];
  /** Does more work in its name, with its timeout afresh. */
  resume: (work: (context: StepContext) => Promise<void>) => Promise<void>;
}

export interface StepContext {
  driver: Driver;
  patience: Patience;
  journal: Journal;
  settling: Settling;
  lateChecks: LateChecks;
  record: StepRecord;
  /** Whether its check held just before the latest action, if that is known. */
  heldBefore?: boolean;
  /** An export has no bound secrets. */
  bound?: { searchable: (body: string, part: string) => string };
  note: (text: string) => void;
  requestCountAt: (since: string) => number | undefined;
}

export interface Driver {
  drawn: () => Promise<void>;
  readBack: (element: UiElement) => Promise<UiElement | undefined>;
  work?: Pick<WorkTracking, 'pending'>;
  tabs?: { list: () => unknown[] };
  network?: {
    onRequest: (listener: (exchange: Exchange) => void) => void;
    onSocket: (listener: (event: SocketEvent) => void) => void;
    matches: (pattern: string, url: string) => boolean;
    isRuled: (exchange: Exchange) => boolean;
    keepBodies: (urls: string[]) => void;
    watchSockets?: () => void;
    scriptLagMs?: number;
  };
  downloads?: { onDownload: (listener: (download: Download) => void) => void };
  documents?: { keepTimings: () => void };
  script?: { watchClipboard: () => Promise<() => string | undefined> };
}

export interface Warning {
  kind: string;
  message: string;
  step?: string;
}

export class AppFault extends Error {}

export const defaults = { timeoutMs: 10_000 };

/** The group of each kind of step. Only input by pointer or keys is an `action`. */
export const catalogue = new Proxy({} as Record<string, { group: string }>, {
  get: (_, type: string) => ({
    group: /^(goto|reload|back|forward|closeTab|evaluate|request)$/.test(type) ? 'other' : 'action',
  }),
});

export const describeStep = (step: Step): string => step.title;
export const bodyUrlOf = (_step: Step): string[] => [''];
export const usesClipboard = (_step: Step): boolean => false;
export const lacking = (_driver: Driver, what: string): Error =>
  new Error(`Playwright can't see ${what}`);

/** A host's last two labels, or three under a suffix such as co.uk. */
export function getDomain(host: string, _options: object): string | undefined {
  if (/^[\d.]+$|:/.test(host)) return undefined;
  return /[^.]+\.((com?|org|net|gov|edu|ac)\.[a-z]{2}|[^.]+)$/.exec(host)?.[0];
}

import type { NetworkRecord } from '@matinee/results';
import type { Gate, PageDocument } from '../page.ts';

/** A request, whose fields are filled in as it goes on. */
export type Call = Pick<NetworkRecord, 'method' | 'url' | 'resourceType' | 'status' | 'failure'>;

/** Why an action couldn't be done, or nothing once it is. */
type Obstacle = Promise<string | undefined>;

/** What `exercise` does with a browser. Whatever acts on the page rejects once the step is stopped. */
export interface ExerciseBrowser {
  /** How long one press may wait for its answer. */
  waitMs: number;
  signal: AbortSignal;
  top: () => Promise<PageDocument>;
  guard: Gate['guard'];
  goto: (url: string) => Promise<unknown>;
  click: (ref: string) => Obstacle;
  fill: (ref: string, text: string, isWhole: boolean) => Obstacle;
  choose: (ref: string, option: string) => Obstacle;
  pressEnter: (ref: string) => Obstacle;
  /** Waits, briefly, for work that the app has put off. */
  settle: () => Promise<void>;
  isNavigating: () => Promise<boolean>;
  /** Runs an expression in the page's own world, on an engine that can. */
  evaluate: (expression: string) => Promise<unknown>;
  /** Closes the tabs that were opened since the step began. */
  closeNewTabs: () => Promise<void>;
  /** Reports requests, uncaught exceptions, and the questions that it answers with no, until its result is called. */
  listen: (listeners: {
    onCall: (call: Call) => void;
    onException: (text: string) => void;
    onQuestion: (text: string) => void;
  }) => () => void;
}

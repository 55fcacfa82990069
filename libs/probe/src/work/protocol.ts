/** The DOM events by which the probe asks the tracker, and gets its answer. Both carry JSON. */
export const askEvent = 'matinee-ask';
export const answerEvent = 'matinee-answer';

/** Passed to `setTimeout` after the delay, it keeps a timer of ours from counting as the page's. */
export const ownTimer = 'matinee-timer';

export interface Question {
  /** The ids of work that is no longer waited for. What follows from it is background work. */
  giveUp?: string[];
  /** Starts to watch the field that the event is sent to. */
  watch?: boolean;
}

/** A request or a timer that an action or the page's load set off, and that hasn't ended. */
export interface TrackedWork {
  id: string;
  kind: 'timer' | 'read' | 'write';
  /** Such as `POST https://shop.example/orders`. */
  label: string;
  ageMs: number;
  /** Input set it off, and not the page's load. */
  byInput: boolean;
}

export interface Answer {
  pending: TrackedWork[];
  /** The labels of the requests that were made since the last answer, set off or not. */
  requests: string[];
  /** For a watched field: the value that the work set off by typing in it has since given it. */
  rewrittenTo?: string;
}

import type { Listeners } from '../base/listeners.ts';
import type { WebTab } from './tab.ts';

export const maxUsers = 20;

/** What the neutral parts of a web driver need of one run. */
export interface WebSession {
  /** The tab that is driven. */
  readonly tab: WebTab;
  /** A tab opened, closed, navigated or became current. */
  readonly changes: Listeners<void>;
  readonly lost: AbortController;
  /** What a page of this run last copied, once the clipboard is watched. */
  copied?: string;
}

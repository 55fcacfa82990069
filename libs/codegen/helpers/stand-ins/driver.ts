// These let the browser driver's ways to work a code editor run on Playwright's page.
import type { UiElement } from '../../../replay/src/driver/element.ts';
import type { Obstacle } from '../../../replay/src/driver/input.ts';
import { type Held, withHeld } from '../finding.ts';
import { unlessGone } from '../in-page.ts';

export type ProbeElement = Held;
export type WebSession = unknown;

export const deliver = (_tab: unknown, input: Promise<void>): Promise<void> => input;
export const commit = <Result>(call: Promise<Result>): Promise<Result | undefined> =>
  unlessGone(call, 30_000);
export const tryOn = <Result>(
  _session: unknown,
  element: UiElement,
  action: (held: Held) => Promise<Result>,
): Promise<Result | Obstacle> => withHeld(element, action);

import type { Point } from '@matinee/replay/element';
import type { StorageState } from '@matinee/steps';
import type { Blocked, Probe } from '../protocol.ts';

/** Comes before the name of a capability, in what the probe throws. */
export const lacksMark = 'The engine lacks: ';
/** What `aim` says of an element that is ready, but that the engine's pointer can't be sent to. */
export const outOfReach = "the pointer can't be sent to it";
/** A page's dialogs ask the driver, with a request to this path. */
export const dialogPath = '/__matinee/dialog';

/** The `Accept` of a beacon, by which the driver tells it from a call. */
export const beaconType = '*/*;q=1';

/** The event by which the probe has the page's world do something to an element. */
export const relayEvent = 'matinee-relay';

export type Relayed =
  /** Is cancelled if the dialog is modal, which `:modal` doesn't tell. */
  | { method: 'isModal' }
  | { method: 'focus' | 'blur' | 'requestSubmit' }
  | {
      kind: 'Event' | 'CustomEvent' | 'KeyboardEvent' | 'MouseEvent' | 'PointerEvent';
      type: string;
      init: object;
    };

export const policyCapability = 'Content Security Policy';
/** The engine applies no policy, so a page that its own policy breaks would work. */
export const restrictsThePage = (policy: string): boolean =>
  /\b((default|script|style|connect|frame|child|worker)-src|form-action|sandbox|trusted-types)/i.test(
    policy,
  );

/** `script` is for a field in a shadow root, which the engine's keys don't reach. */
export type Typing = 'keys' | 'whole' | 'script';

export interface ScriptedClick {
  button?: 'left' | 'right' | 'middle';
  count?: number;
  modifiers?: string[];
}

export type OriginStorage = StorageState['origins'][number];

type NeedsLayout =
  | 'aimThrough'
  | 'mayChange'
  | 'skipTime'
  | 'beginBurst'
  | 'endBurst'
  | 'finishAnimations'
  | 'dropFiles'
  | 'holdStill'
  | 'hide'
  | 'letGo'
  | 'scrollThrough'
  | 'focusEditor'
  | 'pasteInEditor'
  | 'copyFromEditor'
  | 'paneThatCuts'
  | 'viewport'
  | 'namesAt'
  | 'sight'
  | 'healCandidates'
  | 'nameCandidate'
  | 'labelLeftAt'
  | 'observe'
  | 'stillness';

/** The probe in an engine that has no layout. */
export interface NoLayoutProbe extends Omit<Probe, NeedsLayout> {
  /** Sends the events of a click, or of a hover, from a script. */
  pressFromScript: (ref: string, click: ScriptedClick | null) => Blocked | undefined;
  /** Whether the focused field takes a key for each character, or its text at once. */
  typingInto: () => Typing;
  /** Gives false if the page cancelled it. */
  keyFromScript: (type: 'keydown' | 'keyup', init: { key: string }) => boolean;
  /** Where the element that was last aimed at is now. Its made-up place moves with any change. */
  aimedPoint: () => Point | undefined;
  barrierTo: (ref: string) => Blocked | undefined;
  readStorage: () => Promise<OriginStorage>;
  writeStorage: (storage: OriginStorage) => Promise<void>;
}

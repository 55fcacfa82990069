import type { StorageState } from '@matinee/steps';
import type { Blocked, Probe } from '../protocol.ts';

/** Comes before the name of a capability, in what the probe throws. */
export const lacksMark = 'The engine lacks: ';
/** What `aim` says of an element that is ready, but that the engine's pointer can't be sent to. */
export const outOfReach = "the pointer can't be sent to it";
/** A page's dialogs ask the driver, with a request to this path. */
export const dialogPath = '/__matinee/dialog';

export interface ScriptedClick {
  button?: 'left' | 'right' | 'middle';
  count?: number;
  modifiers?: string[];
}

export type OriginStorage = StorageState['origins'][number];

/** The probe in an engine that has no layout. */
export interface FlatProbe extends Probe {
  /** Sends the events of a click, or of a hover, from a script. */
  pressFromScript: (ref: string, click: ScriptedClick | null) => Blocked | undefined;
  /** Whether the focused field takes a key for each character, or its text at once. */
  typingInto: () => 'keys' | 'whole';
  readStorage: () => Promise<OriginStorage>;
  writeStorage: (storage: OriginStorage) => Promise<void>;
}

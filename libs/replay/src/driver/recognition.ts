import type { ElementSnapshot, Panel, Traits } from '@matinee/heal';
import type { Target, TargetQuery } from '@matinee/steps';
import type { Box, UiElement } from './element.ts';
import type { InputEffects, MessageOrder, Prospects } from './work.ts';

export interface Candidate extends Traits {
  /** Means something only to the driver that gave it. */
  ref: string;
}

export interface HealCandidates {
  candidates: Candidate[];
  /** The candidates that the alternates find, each alone. */
  alternates: { ref: string; target: Target }[];
  /** Why the page may not be complete yet, by its own account. */
  busy?: string;
  hasServiceWorker?: boolean;
  /** The target's scope is not there, so these are from all around. */
  isUnscoped: boolean;
}

export interface Naming {
  /** Has no `frame`. */
  target: TargetQuery;
  /** It needs the scope of the target that it replaces. */
  isScoped: boolean;
  box: Box;
}

export interface Watch {
  /** `list` gives the panels that have opened since the last `mark`. `all` counts a lone button as one too. */
  panels?: 'mark' | 'list' | 'all';
  messages?: MessageOrder;
}

export interface EffectsSeen extends InputEffects {
  opened: Panel[];
}

export interface Stillness extends Prospects {
  /** A digest, which changes when the page's controls do. */
  controls: number;
  /** It shows a text such as "Preparing your export…". */
  saysWait: boolean;
}

/** Of an engine that can tell what a step does. Each member gives nothing if the page has moved on. */
export interface EffectWatching {
  observe: (watch: Watch) => Promise<EffectsSeen | undefined>;
  stillness: (target: Target) => Promise<Stillness | undefined>;
  /** The label of the control that has `path`, if this element has one of `otherPaths`. */
  labelLeftAt: (
    element: UiElement,
    path: string,
    otherPaths: string[],
  ) => Promise<string | undefined>;
}

/** What healing needs of an engine. Each member gives nothing if the page has moved on. */
export interface Recognition {
  /** What a fingerprint is made of, for an element that this target has just found. */
  sight: (element: UiElement, target: Target) => Promise<ElementSnapshot | undefined>;
  /** What shows where a target would be looked for: in its frame and its scope. */
  healCandidates: (target: Target, alternates: Target[]) => Promise<HealCandidates | undefined>;
  /** A target that finds only this candidate, to stand in for `missing`. */
  name: (candidate: Candidate, missing: Target) => Promise<Naming | undefined>;
  effects?: EffectWatching;
}

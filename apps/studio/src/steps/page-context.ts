import type { Platform, StepType } from '@matinee/steps';
import { createContext } from 'react';
import type { Picked } from '../live/element-picker.ts';

/** The live page that a form's targets can be counted on and picked from, if there is one. */
export interface LivePage {
  sessionId: string;
  /** Has the next click on the screen choose an element, without reaching the app. */
  pickTarget: (take: (picked: Picked) => void) => void;
}

export const LivePageContext = createContext<LivePage | undefined>(undefined);

/** Decides which steps and which kinds of target a form offers. */
export const PlatformContext = createContext<Platform>('web');

/** The kind of step whose form a field is in, which decides what a picked element's target is. */
export const StepTypeContext = createContext<StepType | undefined>(undefined);

import type { Target } from '@matinee/steps';
import { createContext } from 'react';

/** The live page that a form's targets can be counted on and picked from, if there is one. */
export interface LivePage {
  sessionId: string;
  /** Has the next click on the screen choose an element, without reaching the app. */
  pickTarget: (take: (target: Target) => void) => void;
}

export const LivePageContext = createContext<LivePage | undefined>(undefined);

import type { CapturedTraffic } from '@matinee/results';
import type { UiElement } from './element.ts';
import type { Network } from './facets.ts';
import type { Outcome } from './input.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

/** A device has one screen, which stands where a browser's tab would. */
export const deviceTab = { tab: 'device', url: '' };

/** The app that a driver of a device starts with. */
export interface AppOptions {
  package?: string;
  /** It is installed first. */
  readApk?: () => Promise<Buffer>;
  keepData?: boolean;
  /** What `saveData` gave. It takes the place of the app's data. */
  readSnapshot?: () => Promise<Buffer>;
  /** A code may show before a step has read it. */
  readsMessages?: boolean;
}

export interface Device {
  /** The package under test. */
  app: () => string | undefined;
  /** Rejects with an `AppFault`, which holds the log, if the app has crashed since this was last asked. */
  checkApp: () => Promise<void>;
  /** The latest lines since the driver was opened. */
  log: () => Promise<string[]>;
  longPress: (element: UiElement, ms: number) => Promise<Outcome>;
  swipe: (element: UiElement | undefined, direction: Direction) => Promise<Outcome>;
  back: () => Promise<void>;
  home: () => Promise<void>;
  /** Closing the driver turns it back. */
  rotate: (to: 'portrait' | 'landscape') => Promise<void>;
  launch: (app: string | undefined, restart: boolean) => Promise<void>;
  openLink: (url: string, app: string | undefined) => Promise<void>;
  clearData: () => Promise<void>;
  /** Stops the app, and gives its private files. */
  saveData: () => Promise<Buffer>;
  setPermission: (permission: string, isGranted: boolean) => Promise<void>;
}

/** A device has this while its traffic goes through the run's proxy. */
export interface DeviceTraffic extends Required<Pick<Network, 'onRule' | 'replaceRules'>> {
  /** Gives nothing unless it is being captured. */
  read: () => CapturedTraffic | undefined;
}

export interface Message {
  id: string;
  from: string;
  /** With dots in place of its code. */
  text: string;
  /** The length of its code, if it has one. */
  digits?: number;
}

/** Text messages. A code stays inside the driver, which hides it in all that it gives. */
export interface Messages {
  /** Those that have come since the driver was opened, oldest first. */
  read: () => Promise<Message[]>;
  /** With no element, into the focused field. */
  enterCode: (message: Message, element: UiElement | undefined) => Promise<Outcome>;
}

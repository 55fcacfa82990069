/** Where other people's WebDriver clients reach the grid. */
export const hubPath = '/wd/hub';

/** The origin at which a client reached the gateway, for the addresses of its session's sockets. */
export const originHeader = 'x-matinee-origin';

export const maxHubMegabytes = 100;

export type HubEngine = 'chromium' | 'firefox' | 'webkit' | 'android';

/** What a client asked for, reduced to what a runner may be given. */
export interface HubSession {
  engine: HubEngine;
  /** These go to the driver as they are. */
  capabilities: Record<string, unknown>;
  /** The same for `goog:chromeOptions` or `moz:firefoxOptions`. */
  browserOptions: { args: string[]; prefs: Record<string, unknown>; mobileEmulation?: unknown };
  /** On Android: a package, the id of an APK, and whether the app keeps its data. */
  app?: { package?: string; apk?: string; keepData?: boolean };
  browserVersion?: string;
  wantsBidi: boolean;
  wantsDownloads: boolean;
  /** The names of the options that were left out. */
  ignored: string[];
  idleSeconds: number;
  /** The client has only a socket of this protocol, and ends the session by closing that. */
  socketOnly?: 'cdp' | 'playwright';
}

/** The job of a run that a WebDriver client drives. */
export interface HubJob {
  hub: HubSession;
  name: string;
  video: boolean;
}

/** One exchange on a connection between a service and a runner. Each can be repeated safely. */
export type TunnelRequest = { id: string } & (
  | { type: 'write'; number: number; data: string }
  | { type: 'read'; number: number }
  | { type: 'close' }
);

/** A read gives bytes in Base64, or none if they were slow to come. */
export interface TunnelReply {
  data?: string;
  isEnded?: boolean;
}

import type { Secret } from '@matinee/replay';
import {
  type Emulation,
  expandAll,
  type HttpSettings,
  namesUsedBy,
  type NetworkRule,
  secretBehind,
  type StorageState,
} from '@matinee/steps';

/** Everything that a live session starts from, as plain JSON. */
export interface LiveJob {
  engine: string;
  /** Absolute, or relative to `baseUrl`. With none, the session opens on an empty tab. */
  startUrl?: string;
  /** By default, the origin of the first address that is opened. */
  baseUrl?: string;
  viewport?: string;
  emulation?: Emulation;
  platform?: 'web' | 'android';
  /** On a device, as in a test. */
  app?: string;
  apk?: string;
  keepAppData?: boolean;
  /** The only ones whose pages and frames may open. */
  origins?: string[];
  snapshot?: 'restore';
  traffic?: { capture?: boolean; decrypt?: boolean };
  record: boolean;
  vars?: Record<string, string>;
  http?: HttpSettings;
  networkRules?: NetworkRule[];
  secrets: Record<string, Secret>;
  storageState?: StorageState;
  /** A person works in the browser's own window, with its address bar, dialogs and choosers. */
  inWindow?: boolean;
}

/** The secrets that a request, or a job's settings, name. Send their values beside it. */
export function secretsNamedIn(request: unknown): string[] {
  const names = namesUsedBy((lookup) => expandAll(request, lookup));
  return [...new Set(names.flatMap((name) => secretBehind(name) ?? []))];
}

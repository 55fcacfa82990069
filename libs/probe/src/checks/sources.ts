import type { ScriptName } from '@matinee/checks/page';

/** Loaded on first use, since axe-core is large and most tests have no audit. */
export const checkSources: Record<ScriptName, () => Promise<{ source: string }>> = {
  reader: () => import('../generated/reader.ts'),
  axe: () => import('../generated/axe.ts'),
  vitals: () => import('../generated/vitals.ts'),
};

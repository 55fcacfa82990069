import type { ReplayPorts } from '@matinee/replay';
import type { Artifact } from '@matinee/results';
import { type Gateway, withRetries } from '../link/gateway.ts';

const fileRetryMs = 10_000;

/** Stores one run's evidence. */
export function artifactsAt(owner: Gateway): ReplayPorts['saveArtifact'] {
  // Once the store has stayed away for one file, the others don't each wait for it again.
  let storeIsAway = false;
  return (file) =>
    withRetries(storeIsAway ? AbortSignal.abort() : AbortSignal.timeout(fileRetryMs), () =>
      owner.upload<Artifact>('/attempts/run/artifacts', file),
    ).catch((error: unknown) => {
      storeIsAway = true;
      throw error;
    });
}

import { asRefusal, invalid, unavailable } from '../errors.ts';
import type { GridClient, SessionsClient } from './client.ts';

/** Says what couldn't be done, unless the other service refused it for a reason of its own. */
export const orUnavailable =
  (what: string) =>
  (error: unknown): never => {
    throw (asRefusal(error)?.status ?? 500) >= 500 ? unavailable(what) : error;
  };

interface Wanted {
  deviceLeaseId?: string;
  snapshotId?: string;
}

/** The app that a lease or a snapshot is of, and the labels that lead to a leased device. */
export async function checkSignedIn(
  { grid, sessions }: { grid: GridClient; sessions: Pick<SessionsClient, 'checkSnapshot'> },
  { deviceLeaseId, snapshotId }: Wanted,
  app: string | undefined,
): Promise<{ app?: string; labels: Record<string, string> }> {
  const lease = deviceLeaseId
    ? await grid
        .useDeviceLease({ id: deviceLeaseId })
        .catch(orUnavailable(`device lease "${deviceLeaseId}" could not be checked`))
    : undefined;
  const snapshot = snapshotId
    ? await sessions
        .checkSnapshot({ id: snapshotId })
        .catch(orUnavailable(`device snapshot "${snapshotId}" could not be checked`))
    : undefined;
  const [one, another] = new Set([app, lease?.app, snapshot?.app].filter(Boolean));
  if (another) throw invalid(`The app is ${one}, but the lease or the snapshot is of ${another}`);
  return { app: one, labels: lease?.labels ?? {} };
}

import { catalogue, type Step } from '@matinee/steps';
import type { Driver } from '../driver/driver.ts';
import type { TrafficLog } from '../traffic-log.ts';

/** The last reply may have begun work that nothing reports. */
const afterReplyMs = 2000;

/** Whether only the page can bring about what a step waits for. A script may read the clock. */
function waitsForPage(step: Step): boolean {
  if (/^assert(URL|Title|Response)$/.test(step.type)) return true;
  const looksAtTarget = 'target' in step && step.target !== undefined;
  return (
    looksAtTarget && (catalogue[step.type].group === 'action' || step.type.startsWith('assert'))
  );
}

/** Gives nothing for a step that gets all of its time, as does one that names its own. */
export function mayChangeFor(
  step: Step,
  { work }: Driver,
  trafficLog: TrafficLog,
): ((withinMs: number) => Promise<boolean>) | undefined {
  const ask = work?.mayChange;
  if (!ask || step.timeoutMs !== undefined || !waitsForPage(step)) return undefined;
  const mayHearMore = (): boolean =>
    trafficLog.socketUrls.size > 0 ||
    trafficLog.hasDroppedRequests ||
    trafficLog.requests.some(
      ({ finishedAt = Infinity }) => performance.now() - finishedAt < afterReplyMs,
    );
  return async (withinMs) => mayHearMore() || (await ask(withinMs)) || mayHearMore();
}

import type { StepContext } from './context.ts';

const popUpCallMs = 1000;

/** Waits for what an action does a moment later, where the next step can't be left to do that. */
export async function aftermath(
  { driver, patience, journal }: StepContext,
  requestCount: number,
  isLast: boolean,
): Promise<void> {
  const isInPopUp = (): boolean =>
    driver.tabs?.list().some(({ current, isPopUp }) => current && isPopUp) ?? false;
  // No later step would notice a dialog that the last one raises.
  if (!isLast && !isInPopUp()) return;
  await driver.settle();
  await driver.device?.checkApp();
  if (!isInPopUp() || journal.requestCount === requestCount) return;
  // A pop-up often closes once its request is answered, and the next step is then its opener's.
  await patience.holdWhile(
    () => (isInPopUp() ? journal.openCallAfter(requestCount) : undefined),
    popUpCallMs,
  );
  await driver.settle();
}

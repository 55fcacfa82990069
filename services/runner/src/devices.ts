import { followDevices } from '@matinee/drivers';
import {
  type Environment,
  type RunningService,
  startService,
  startTracing,
} from '@matinee/service-kit';
import { runnerService } from './service.ts';

/**
 * Makes each device that adb sees a runner of its own, with one slot, until a signal stops them all.
 * So the grid gives a device one job at a time, and a run can ask for one by its labels.
 */
export async function runDevices(environment: Environment): Promise<void> {
  const { ANDROID_SERIAL: only, MATINEE_RUNNER_ID: id } = environment;
  const runners = new Map<string, Promise<RunningService>>();
  const stopTracing = await startTracing('matinee-runner');
  let stopFollowing = (): void => {};
  const outcome = new Promise<unknown>((end) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => end(undefined));
    let isFirst = true;
    stopFollowing = followDevices((serials) => {
      const wanted = serials.filter((serial) => (!only || serial === only) && !runners.has(serial));
      if (isFirst && wanted.length === 0)
        console.error('Waiting for a device. Connect one, and allow USB debugging on it.');
      isFirst = false;
      for (const serial of wanted) {
        const own = { MATINEE_RUNNER_DEVICE: serial, MATINEE_RUNNER_ID: id && `${id}-${serial}` };
        // Only one of them can have a fixed port for probes and metrics.
        const port = runners.size > 0 ? { MATINEE_PORT: '0' } : {};
        const runner = startService(runnerService, { ...environment, ...own, ...port });
        runners.set(serial, runner);
        runner.catch(end);
      }
    });
  });
  const failure = await outcome.catch((error: unknown) => error);
  stopFollowing();
  await Promise.allSettled([...runners.values()].map(async (runner) => (await runner).app.close()));
  await stopTracing();
  if (failure instanceof Error) console.error(failure.message);
  process.exit(failure ? 1 : 0);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '@matinee/basics';
import type { Log } from './log.ts';

const limitMs = 5 * 60_000;
const notThereYet =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ECONNRESET|refused|timeout|starting up|terminated/i;

/** Connects to something that may be starting at the same time. A wrong password is not waited on. */
export async function whenReachable<Value>(
  what: string,
  log: Log,
  connect: () => Promise<Value>,
): Promise<Value> {
  const deadline = Date.now() + limitMs;
  for (let tries = 0; ; tries++) {
    try {
      return await connect();
    } catch (error) {
      const cause = `${codeOf(error) ?? ''} ${String(error)}`.trim();
      if (!notThereYet.test(cause) || Date.now() > deadline)
        throw new Error(`Could not connect to ${what}: ${cause}`, { cause: error });
      if (tries % 30 === 0) log.info({ cause }, `Waiting for ${what}`);
      await sleep(1000);
    }
  }
}

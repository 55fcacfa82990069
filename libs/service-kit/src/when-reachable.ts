import { codeOf } from '@matinee/basics';
import pRetry from 'p-retry';
import type { Log } from './log.ts';

const limitMs = 5 * 60_000;
const notThereYet =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ECONNRESET|refused|timeout|starting up|terminated/i;

const causeOf = (error: unknown): string => `${codeOf(error) ?? ''} ${String(error)}`.trim();

/** Connects to something that may be starting at the same time. A wrong password is not waited on. */
export function whenReachable<Value>(
  what: string,
  log: Log,
  connect: () => Promise<Value>,
): Promise<Value> {
  return pRetry(connect, {
    retries: Infinity,
    factor: 1,
    maxRetryTime: limitMs,
    shouldRetry({ error, attemptNumber }) {
      const cause = causeOf(error);
      if (!notThereYet.test(cause)) return false;
      if (attemptNumber % 30 === 1) log.info({ cause }, `Waiting for ${what}`);
      return true;
    },
  }).catch((error: unknown) => {
    throw new Error(`Could not connect to ${what}: ${causeOf(error)}`, { cause: error });
  });
}

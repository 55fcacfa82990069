import { shortText } from '@matinee/steps';
import { z } from 'zod';
import { type LoadOutline, methods } from '../jobs/outline.ts';
import type { Ending, Result } from '../jobs/results.ts';

const requestSchema = z
  .strictObject({
    method: z.enum(methods).default('GET'),
    url: z
      .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
      .max(2000)
      .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'credentials go in a header')
      .describe("As the phone reaches it. Its 127.0.0.1 is not your computer's."),
    headers: z
      .record(
        z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,200}$/, 'is not a header name'),
        z.string().regex(/^[\t -~]{0,8000}$/, 'must be one line of ASCII'),
      )
      .default({}),
    body: z.string().max(100_000).optional(),
  })
  .refine(({ method, body }) => body === undefined || !['GET', 'HEAD'].includes(method), {
    path: ['body'],
    message: "a GET or a HEAD can't have one",
  });

export const loadTestSchema = z
  .strictObject({
    name: shortText,
    request: requestSchema,
    users: z.int().min(1).max(1000).describe("It is capped by the phone's heat and battery."),
    seconds: z.int().min(1).max(600),
    timeoutMs: z.int().min(1).max(60_000).default(10_000).describe('For each request.'),
  })
  .meta({ id: 'LoadTest' });
export type LoadTest = z.infer<typeof loadTestSchema>;

/** Headers, the body and the query can hold credentials, and are never read back. */
export function outlineOfLoad({ request, users, seconds }: LoadTest): LoadOutline {
  const { origin, pathname } = new URL(request.url);
  return { method: request.method, url: origin + pathname, users, seconds };
}

export function judgeLoad({ load, error }: Result): Ending {
  if (error !== undefined || !load?.requests)
    return { status: 'broken', result: { load, error: error ?? 'The phone sent no request' } };
  if (load.failed === 0) return { status: 'passed', result: { load } };
  const failures = [`${load.failed} of ${load.requests} requests failed`, load.firstError];
  return { status: 'failed', result: { load, error: failures.filter(Boolean).join(': ') } };
}

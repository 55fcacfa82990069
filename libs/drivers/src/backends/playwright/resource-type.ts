import type { Request } from 'playwright-core';

/** It lacks the headers that a page adds, and names a user agent only if that is emulated. */
const isOfWorker = (headers: Record<string, string>): boolean =>
  !('user-agent' in headers) ||
  ('accept' in headers && !['referer', 'sec-ch-ua', 'host'].some((name) => name in headers));

export function typeOf(request: Request): string {
  const type = request.resourceType();
  // Over BiDi, a beacon is listed as a document that nothing navigates to.
  if (type === 'document' && request.method() === 'POST' && !request.isNavigationRequest())
    return 'ping';
  // Chromium lists a worker's own script as the page's, and may never report its end.
  return type === 'script' && isOfWorker(request.headers()) ? 'worker' : type;
}

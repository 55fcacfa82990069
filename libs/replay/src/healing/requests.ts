// Which requests belong to a step's effect, and how they are put.
import { addressOf, type EffectRequest, isWriting, type Surroundings } from '@matinee/heal';
import type { Exchange } from '../driver/facets.ts';
import type { EffectsSeen } from '../driver/recognition.ts';

export interface SentRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  resourceType?: string;
}

export type RequestHead = Omit<SentRequest, 'body'>;

const kinds: Record<string, EffectRequest['kind']> = { document: 'page', ping: 'beacon' };
/** The page and this process can date one input this far apart. */
const skewMs = 5;

/** Scripts, styles and pictures say nothing about what a control does. */
export const isOfEffect = ({ method, resourceType = '' }: RequestHead): boolean =>
  isWriting({ method }) || (method !== 'OPTIONS' && /^(fetch|xhr|document)$/.test(resourceType));

export const isOfPage = ({ resourceType }: RequestHead): boolean => resourceType === 'document';

export const labelOf = ({ method, url }: RequestHead): string =>
  `${method} ${url.replace(/[?#].*/s, '')}`;

export const describeRequest = (request: SentRequest, around: Surroundings): EffectRequest => ({
  method: request.method,
  ...addressOf(request, around),
  kind: kinds[request.resourceType ?? ''],
});

export const describeExchange = (exchange: Exchange, around: Surroundings): EffectRequest =>
  describeRequest({ ...exchange, body: exchange.body() }, around);

/** What input since `since`, on the clock of `performance.now()`, has set off by the page's account. */
export function setOffSince(
  since: number,
  { requests, timerAgesMs }: EffectsSeen,
): { requests: EffectsSeen['requests']; hasTimers: boolean } {
  const isSince = (ageMs: number): boolean => performance.now() - ageMs >= since - skewMs;
  return {
    requests: requests.filter(({ triggerAgeMs }) => isSince(triggerAgeMs)),
    hasTimers: timerAgesMs.some(isSince),
  };
}

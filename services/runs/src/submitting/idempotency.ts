import { AsyncLocalStorage } from 'node:async_hooks';
import { inTurns, invalid, Refusal, sha256 } from '@matinee/service-kit';
import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UseInterceptors,
} from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { firstValueFrom, type Observable, of } from 'rxjs';
import { Database } from '../database.ts';
import { type Submitted, submitted } from '../documents/run-settings.ts';

interface Keyed {
  requestKey: string;
  requestHash: string;
}

const keptMs = 24 * 60 * 60_000;
const maxKeyLength = 255;
const scope = new AsyncLocalStorage<Keyed>();

/** For the new batch's row. Its unique index lets only one of two equal requests commit. */
export const requestKeyFields = (): Keyed | undefined => scope.getStore();

async function hashOf(url: string, body: unknown): Promise<string> {
  const { scripts, ...rest } = Object(body) as Record<string, unknown>;
  if (!Array.isArray(scripts)) return sha256(JSON.stringify([url.split('?', 1), body]));
  // One at a time, as together they can be tens of megabytes.
  let hash = await hashOf(url, rest);
  for await (const script of inTurns<unknown>(scripts))
    hash = sha256(hash + JSON.stringify(script));
  return hash;
}

@Injectable()
class RepeatedRequests implements NestInterceptor {
  constructor(private readonly database: Database) {}

  async intercept(call: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const { headers, url, body } = call.switchToHttp().getRequest<FastifyRequest>();
    const requestKey = headers['idempotency-key'];
    if (requestKey === undefined) return next.handle();
    if (typeof requestKey !== 'string' || requestKey === '' || requestKey.length > maxKeyLength)
      throw invalid(`Idempotency-Key: give one key of 1 to ${maxKeyLength} characters`);
    const requestHash = await hashOf(url, body);
    const keyed = { requestKey, requestHash };
    const first = (): Promise<unknown> =>
      scope
        .run(keyed, () => firstValueFrom(next.handle()))
        .catch(async (error: unknown) => (await this.earlier(keyed)) ?? Promise.reject(error));
    return of((await this.earlier(keyed)) ?? (await first()));
  }

  private async earlier({ requestKey, requestHash }: Keyed): Promise<Submitted | undefined> {
    const batch = await this.database.batch.findFirst({
      where: { requestKey },
      include: { planRun: true, runs: { select: { id: true }, orderBy: { id: 'asc' } } },
    });
    if (!batch) return undefined;
    if (Date.now() - batch.createdAt.getTime() > keptMs) {
      await this.database.batch.updateMany({ where: { id: batch.id }, data: { requestKey: null } });
      return undefined;
    }
    if (batch.requestHash !== requestHash)
      throw new Refusal(422, 'key_reused', 'This Idempotency-Key was used for a different request');
    return submitted(batch.id, batch.runs, { isPlan: batch.planRun !== null });
  }
}

/** For a route that makes a batch: the same request with the same key gives the same batch. */
export function Idempotent(): MethodDecorator {
  const description =
    'For a day, repeating the request with this key gives the same runs, and no new ones.';
  return applyDecorators(
    UseInterceptors(RepeatedRequests),
    ApiHeader({ name: 'Idempotency-Key', required: false, description }),
  );
}

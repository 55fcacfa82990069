import { hubPath } from '@matinee/contracts';
import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Observable, throwError } from 'rxjs';
import { asRefusal, internalError } from './errors.ts';
import { errorBody } from './http/webdriver-errors.ts';
import type { Log } from './log.ts';
import { toRpcError } from './rpc/errors.ts';

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): Observable<never> | undefined {
    const refusal = asRefusal(error) ?? internalError;
    if (refusal.status >= 500 && refusal !== error)
      this.log.error({ err: error }, 'A request failed');
    if (host.getType() === 'rpc') return throwError(() => toRpcError(refusal));
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { url } = reply.request;
    // Java's client sends the password of an address only when it is asked for.
    if (refusal.status === 401 && url.startsWith(hubPath))
      reply.header('www-authenticate', 'Basic realm="Matinee"');
    void reply.code(refusal.status).type('application/json').send(errorBody(url, refusal));
    return undefined;
  }
}

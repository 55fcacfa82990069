import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Observable, throwError } from 'rxjs';
import { asRefusal, internalError } from './errors.ts';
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
    const { status, code, message, problems } = refusal;
    void host
      .switchToHttp()
      .getResponse<FastifyReply>()
      .code(status)
      .type('application/json')
      .send({ error: message, code, problems });
    return undefined;
  }
}

import { type Context, context, SpanKind } from '@opentelemetry/api';
import type { FastifyInstance } from 'fastify';
import type { Metrics } from './metrics.ts';
import { continuing, endSpan, startSpan } from './tracing.ts';

declare module 'fastify' {
  interface FastifyRequest {
    traceContext?: Context;
  }
}

/** A span and a duration for each API request, by its route's template and never its address. */
export function observeRequests(server: FastifyInstance, service: string, metrics: Metrics): void {
  const durations = metrics.seconds(
    'http_request',
    'Time to answer an API request',
    [0.01, 0.05, 0.2, 1, 5, 30],
    ['route', 'status'],
  );

  server.addHook('onRequest', (request, reply, next) => {
    const { config, url } = request.routeOptions;
    if (!config.rules || request.headers.upgrade) return next();
    const route = `${request.method} ${url}`;
    const stop = durations.startTimer({ route });
    const { span, inside } = startSpan(
      route,
      { kind: SpanKind.SERVER, attributes: { 'matinee.service': service } },
      continuing(request.headers.traceparent),
    );
    request.traceContext = inside;
    reply.raw.once('close', () => {
      const { statusCode } = reply.raw;
      stop({ status: `${Math.floor(statusCode / 100)}xx` });
      endSpan(span.setAttribute('http.response.status_code', statusCode), statusCode >= 500);
    });
    next();
  });
  server.addHook('preHandler', (request, _reply, next) =>
    context.with(request.traceContext ?? context.active(), next),
  );
}

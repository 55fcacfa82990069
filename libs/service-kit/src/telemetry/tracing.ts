import {
  type Context,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  type SpanOptions,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';

/**
 * Exports this process's spans, if the standard OTEL_* variables name a collector. Without one,
 * the SDK isn't loaded and spans cost nothing. Gives the function that sends the last of them.
 */
export async function startTracing(serviceName: string): Promise<() => Promise<void>> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, OTEL_SERVICE_NAME } =
    process.env;
  if (!OTEL_EXPORTER_OTLP_ENDPOINT && !OTEL_EXPORTER_OTLP_TRACES_ENDPOINT)
    return () => Promise.resolve();
  const { NodeSDK } = await import('@opentelemetry/sdk-node');
  const sdk = new NodeSDK({
    serviceName: OTEL_SERVICE_NAME ?? serviceName,
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () => sdk.shutdown().catch(() => undefined);
}

/** The W3C `traceparent` by which another process continues a trace. */
export function traceParentOf(source: Context = context.active()): string | undefined {
  const carrier: { traceparent?: string } = {};
  propagation.inject(source, carrier);
  return carrier.traceparent;
}

export function continuing(traceparent: unknown): Context {
  return propagation.extract(ROOT_CONTEXT, { traceparent });
}

/** A span, and the context in which work becomes its child. Attributes never hold a user's values. */
export function startSpan(
  name: string,
  options: SpanOptions = {},
  parent = context.active(),
): { span: Span; inside: Context } {
  const span = trace.getTracer('matinee').startSpan(name, options, parent);
  return { span, inside: trace.setSpan(parent, span) };
}

export function endSpan(span: Span, hasFailed: boolean): void {
  if (hasFailed) span.setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}

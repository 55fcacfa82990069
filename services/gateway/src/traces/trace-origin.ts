import { conflict, notFound, serviceSettings, Settings } from '@matinee/service-kit';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';

export const viewerPath = '/trace-viewer/';

/** Browsers resolve it to this machine, and treat it as a site of its own. */
const loopbackName = 'matinee-traces.localhost';
const loopbackHosts = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const traceSettings = serviceSettings
  .pick({ MATINEE_TRACE_URL: true, MATINEE_PUBLIC_URL: true })
  .transform(({ MATINEE_TRACE_URL: trace, MATINEE_PUBLIC_URL: studio }) => ({
    trace: trace === undefined ? undefined : new URL(trace),
    studio: studio === undefined ? undefined : new URL(studio),
  }))
  .refine(
    ({ trace, studio }) =>
      !trace || (trace.hostname !== studio?.hostname && !loopbackHosts.test(trace.hostname)),
    {
      path: ['MATINEE_TRACE_URL'],
      message: "needs a host name that isn't the studio's, as cookies ignore ports",
    },
  );

/**
 * A trace holds copies of a stranger's pages, which the viewer shows on its own origin. So it has
 * a host name to itself: nothing else answers there, and it answers nowhere else.
 */
@Injectable()
export class TraceOrigin implements OnModuleInit {
  private readonly url?: URL;
  private readonly studioUrl?: URL;

  constructor(
    settings: Settings,
    private readonly host: HttpAdapterHost,
  ) {
    const urls = settings.read(traceSettings);
    this.url = urls.trace;
    this.studioUrl = urls.studio;
  }

  onModuleInit(): void {
    const server = this.host.httpAdapter.getInstance<FastifyInstance>();
    server.addHook('onRequest', async ({ hostname, routeOptions }) => {
      const isTraceHost = hostname.toLowerCase() === (this.url?.hostname ?? loopbackName);
      const isViewer = routeOptions.url?.startsWith(viewerPath) ?? false;
      if (isTraceHost !== isViewer) throw notFound('page');
    });
  }

  /** Where the browser that sent this request can reach the viewer. */
  seenFrom({ host }: FastifyRequest): string {
    if (this.url) return this.url.origin;
    const studio = this.studioUrl ?? URL.parse(`http://${host}`);
    if (studio?.protocol === 'http:' && loopbackHosts.test(studio.hostname))
      return new URL(`http://${loopbackName}:${studio.port}`).origin;
    throw conflict(
      'no_trace_host',
      'The trace viewer needs a host name of its own. Set MATINEE_TRACE_URL on the server, or download the trace and open it with "npx playwright-core show-trace".',
    );
  }
}

import { Agent, type ServerResponse } from 'node:http';
import { hubPath, maxHubMegabytes, originHeader } from '@matinee/contracts';
import {
  currentIdentity,
  errorBody,
  identityHeader,
  Lifecycle,
  Log,
  Metrics,
  Settings,
  traceParentOf,
  Signer,
  unavailable,
  wantsWebSocket,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { createProxyServer } from 'http-proxy-3';
import { OpenStreams } from '../access/open-streams.ts';
import { ApiDescription, type ServiceRoute } from '../api-description.ts';
import { PublicAddress } from '../public-address.ts';

/** These follow WebDriver's standard, so they are not in our OpenAPI document. */
const hubRoutes = ['GET', 'POST', 'DELETE'].map((method): ServiceRoute => ({
  method,
  url: `${hubPath}/*`,
  service: 'runs',
  rules: { permission: 'write', maxMegabytes: maxHubMegabytes },
}));

function refuse(response: ServerResponse, service: string): void {
  if (response.headersSent) return void response.destroy();
  const refusal = unavailable(`The ${service} service is unavailable. Try again shortly.`);
  response
    .writeHead(503, { 'content-type': 'application/json' })
    .end(JSON.stringify(errorBody(response.req.url ?? '', refusal)));
}

async function ask<Reply>(target: string, path: string, identity = ''): Promise<Reply> {
  const response = await fetch(new URL(path, target), {
    headers: { [identityHeader]: identity },
    signal: AbortSignal.timeout(5000),
  });
  const body: unknown = await response.json();
  if (!response.ok) throw unavailable((body as { error: string }).error);
  return body as Reply;
}

/** Passes each request to the service that owns its route, with a signed identity in place of its token. */
@Injectable()
export class Router implements OnModuleInit, OnApplicationShutdown {
  private readonly proxy = createProxyServer();
  // Idle connections are dropped well before a service would drop them under a request.
  private readonly agent = new Agent({ keepAlive: true, timeout: 30_000 });

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly description: ApiDescription,
    private readonly settings: Settings,
    private readonly signer: Signer,
    private readonly streams: OpenStreams,
    private readonly address: PublicAddress,
    private readonly lifecycle: Lifecycle,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const server = this.host.httpAdapter.getInstance<FastifyInstance>();
    this.proxy.on('error', (error) => this.log.warn({ err: error }, 'Could not reach a service'));
    const routes = [...this.description.routesOfOtherServices(), ...hubRoutes];
    const targets = new Map(
      routes.map(({ service }) => [service, this.settings.addressOf(service, 'URL')]),
    );
    for (const [service, target] of targets) {
      this.lifecycle.needs(`the ${service} service`, () => ask(target, '/readyz'), {
        stillServes: true,
      });
      this.metrics.addPeer(async () =>
        ask(target, '/metrics?json', await this.signer.sign(currentIdentity(), 'http')),
      );
    }
    for (const { method, url, service, rules } of routes) {
      const target = targets.get(service) ?? '';
      // The companion service knows the phones' tokens, and we don't.
      const isPhone = rules.permission === 'device';
      // In `onRequest`, so that the body streams through unread. The handler is never reached.
      server.route({
        method,
        url,
        config: { rules: isPhone ? { ...rules, permission: 'public' } : rules },
        onRequest: (request, reply) => this.forward(request, reply, { service, target, isPhone }),
        handler: () => undefined,
      });
    }
  }

  onApplicationShutdown(): void {
    this.agent.destroy();
  }

  private async forward(
    request: FastifyRequest,
    reply: FastifyReply,
    { service, target, isPhone }: { service: string; target: string; isPhone: boolean },
  ): Promise<void> {
    const { raw, identity } = request;
    if (!isPhone) delete raw.headers.authorization;
    delete raw.headers.cookie;
    raw.headers[identityHeader] = identity ? await this.signer.sign(identity, 'http') : '';
    raw.headers.traceparent = traceParentOf(request.traceContext) ?? '';
    if (request.url.startsWith(hubPath))
      raw.headers[originHeader] = this.address.urlOf(request, '/').origin;
    reply.hijack();
    const end = (): void => void raw.socket.destroy();
    // A phone comes straight back when its poll or bridge is cut, and would hold up the stop anew.
    if (isPhone && this.lifecycle.stopping.aborted) return end();
    if (!wantsWebSocket(request)) {
      const isHeld = Reflect.get(Object(request.query), 'wait') !== undefined;
      if (identity && isHeld) reply.raw.once('close', this.streams.watch(identity, end));
      // A phone always has a poll open, which would hold up every stop. It asks again.
      if (isPhone && isHeld) reply.raw.once('close', this.untilStopping(end));
      return this.proxy.web(raw, reply.raw, { target, agent: this.agent }, () =>
        refuse(reply.raw, service),
      );
    }

    const unwatch = identity && this.streams.watch(identity, end);
    raw.socket.once('close', () => unwatch?.()).once('close', this.untilStopping(end));
    this.proxy.ws(raw, raw.socket, Buffer.alloc(0), { target }, end);
  }

  /** Calls `end` when the gateway stops. Gives the function that calls that off. */
  private untilStopping(end: () => void): () => void {
    this.lifecycle.stopping.addEventListener('abort', end);
    return () => this.lifecycle.stopping.removeEventListener('abort', end);
  }
}

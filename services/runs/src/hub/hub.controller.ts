import { json } from 'node:stream/consumers';
import { messageOf } from '@matinee/basics';
import { hubPath, maxHubMegabytes, originHeader } from '@matinee/contracts';
import {
  currentIdentity,
  demandWebSocket,
  parseSmallJson,
  Signer,
  wantsWebSocket,
} from '@matinee/service-kit';
import { All, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { notCreated, type WantedSession, wantedSession } from './capabilities.ts';
import { HubSessions } from './hub-sessions.ts';
import { SessionRelay } from './session-relay.ts';

const rules = { permission: 'write', upload: true } as const;

interface Opened {
  sessionId: string;
  capabilities: Record<string, unknown>;
}

/** W3C WebDriver, for other people's suites. */
@ApiExcludeController()
@Controller(hubPath)
export class HubController {
  constructor(
    private readonly sessions: HubSessions,
    private readonly relay: SessionRelay,
    private readonly signer: Signer,
  ) {}

  @Get('status')
  @RouteConfig({ rules })
  status(): object {
    return { value: { ready: true, message: 'Matinee takes new sessions' } };
  }

  @Post('session')
  @RouteConfig({ rules: { ...rules, maxMegabytes: 1 } })
  async create(@Res() reply: FastifyReply): Promise<void> {
    const { body, headers } = reply.request;
    const opened = await this.open(wantedSession(parseSmallJson(body as Buffer)), reply);
    const { sessionId, capabilities } = opened;
    const key = await this.signer.sign(currentIdentity(), 'socket', sessionId);
    const origin = String(headers[originHeader]).replace(/^http/, 'ws');
    for (const [name, socket] of Object.entries({ 'se:cdp': 'cdp', webSocketUrl: 'bidi' }))
      if (capabilities[name])
        capabilities[name] = `${origin}${hubPath}/session/${sessionId}/se/${socket}?key=${key}`;
    await reply.code(200).send({ value: opened });
  }

  /** A Chromium session that lasts as long as this socket, for clients that speak only CDP. */
  @Get('cdp')
  @RouteConfig({ rules })
  async connectOverCdp(
    @Query() { name, branch, commit, video, label = [] }: Record<string, string | string[]>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    demandWebSocket(reply.request);
    const pairs = [label].flat().map((pair) => pair.split(/=(.*)/s, 2));
    const labels: unknown = Object.fromEntries(pairs);
    const options = { name, branch, commit, labels, video: video !== 'false' };
    const wanted = wantedSession({ capabilities: { alwaysMatch: { 'matinee:options': options } } });
    wanted.hub.endsWithSocket = true;
    await this.relay.upgrade((await this.open(wanted, reply)).sessionId, '/se/cdp', reply);
  }

  @All(['session/:id', 'session/:id/*'])
  @RouteConfig({ rules: { ...rules, maxMegabytes: maxHubMegabytes } })
  async command(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const path = /\/session\/[^/?]+([^?]*)/.exec(request.url)?.[1] || '/';
    if (wantsWebSocket(request)) return this.relay.upgrade(id, path, reply);
    const body = request.method === 'POST' ? (request.body as Buffer) : undefined;
    const answer = await this.relay.send(id, request.method, path, body);
    // What a runner says is never shown as a page of ours.
    const isJson = answer.headers['content-type']?.includes('json');
    await reply
      .code(answer.statusCode ?? 500)
      .type(isJson ? 'application/json; charset=utf-8' : 'application/octet-stream')
      .header('cache-control', 'no-cache')
      .send(answer);
  }

  private async open(wanted: WantedSession, reply: FastifyReply): Promise<Opened> {
    const gone = new AbortController();
    const leave = (): void => gone.abort();
    const { socket } = reply.request.raw;
    socket.once('close', leave).once('end', leave);
    try {
      const sessionId = await this.sessions.open(wanted, gone.signal);
      const answer = await this.relay.send(sessionId, 'GET', '/').catch((error: unknown) => {
        throw notCreated(messageOf(error));
      });
      const { value } = (await json(answer)) as { value: Record<string, unknown> };
      if (answer.statusCode !== 200) throw notCreated(String(value.message));
      if (!gone.signal.aborted) return { sessionId, capabilities: value };
      await this.sessions.cancel(sessionId);
      throw notCreated('The client has gone');
    } finally {
      socket.off('close', leave).off('end', leave);
    }
  }
}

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
import { demandOurPlaywright, type SocketQuery, wantedOverSocket } from './socket-sessions.ts';

const rules = { permission: 'write', upload: true } as const;

interface Opened {
  sessionId: string;
  capabilities: Record<string, unknown>;
}

/** Gives the work a signal that aborts if the client hangs up meanwhile. */
async function whileConnected<Value>(
  { request }: FastifyReply,
  work: (gone: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const gone = new AbortController();
  const leave = (): void => gone.abort();
  const { socket } = request.raw;
  socket.once('close', leave).once('end', leave);
  try {
    return await work(gone.signal);
  } finally {
    socket.off('close', leave).off('end', leave);
  }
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
  async connectOverCdp(@Query() query: SocketQuery, @Res() reply: FastifyReply): Promise<void> {
    demandWebSocket(reply.request);
    const { sessionId } = await this.open(wantedOverSocket('cdp', query), reply);
    await this.relay.upgrade(sessionId, '/se/cdp', reply);
  }

  /** The same for Playwright's own `connect`. */
  @Get('playwright')
  @RouteConfig({ rules })
  async connectPlaywright(@Query() query: SocketQuery, @Res() reply: FastifyReply): Promise<void> {
    demandWebSocket(reply.request);
    demandOurPlaywright(reply.request.headers);
    const { sessionId } = await this.open(wantedOverSocket('playwright', query), reply);
    await this.relay.upgrade(sessionId, '/playwright', reply);
  }

  @All(['session/:id', 'session/:id/*'])
  @RouteConfig({ rules: { ...rules, maxMegabytes: maxHubMegabytes } })
  async command(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const path = /\/session\/[^/?]+([^?]*)/.exec(request.url)?.[1] || '/';
    if (wantsWebSocket(request)) return this.relay.upgrade(id, path, reply);
    const body = request.method === 'POST' ? (request.body as Buffer) : undefined;
    const answer = await whileConnected(reply, (signal) =>
      this.relay.send(id, { method: request.method, path, body, signal }),
    );
    // What a runner says is never shown as a page of ours.
    const isJson = answer.headers['content-type']?.includes('json');
    await reply
      .code(answer.statusCode ?? 500)
      .type(isJson ? 'application/json; charset=utf-8' : 'application/octet-stream')
      .header('cache-control', 'no-cache')
      .send(answer);
  }

  private async open(wanted: WantedSession, reply: FastifyReply): Promise<Opened> {
    return whileConnected(reply, async (gone) => {
      const sessionId = await this.sessions.open(wanted, gone);
      try {
        const answer = await this.relay.send(sessionId, { method: 'GET', path: '/', signal: gone });
        const { value } = (await json(answer)) as { value: Record<string, unknown> };
        if (answer.statusCode !== 200) throw new Error(String(value.message));
        return { sessionId, capabilities: value };
      } catch (error) {
        if (gone.aborted) await this.sessions.cancel(sessionId);
        throw notCreated(messageOf(error));
      }
    });
  }
}

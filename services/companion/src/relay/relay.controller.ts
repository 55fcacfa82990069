import { acceptWebSocket, demandWebSocket, Route } from '@matinee/service-kit';
import { Controller, Param, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Devices } from '../devices/devices.ts';
import { live } from '../routes.ts';
import { Attachments } from './attachments.ts';
import { Bridges } from './bridges.ts';
import { maxCdpBytes } from './sockets.ts';

@Controller()
export class RelayController {
  constructor(
    private readonly devices: Devices,
    private readonly bridges: Bridges,
    private readonly attachments: Attachments,
  ) {}

  @Route('GET', `${live}/bridge`, {
    name: 'phoneBridge',
    summary: "The WebSocket by which a phone offers its WebView's DevTools",
    permission: 'device',
  })
  async bridge(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    this.bridges.serve(await acceptWebSocket(request, reply), id);
  }

  @Route('GET', '/companion/cdp/:id', {
    name: 'attachToPhone',
    summary:
      "A WebSocket with the DevTools protocol of a phone's browser, for one runner at a time",
    permission: 'attach',
  })
  async attach(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { socket } = request.raw;
    await this.devices.able(id, 'browser-cdp');
    demandWebSocket(request);
    const hungUp = new Promise<void>((resolve) =>
      socket.destroyed ? resolve() : socket.once('close', () => resolve()),
    );
    await this.attachments.attach(id, hungUp, () => acceptWebSocket(request, reply, maxCdpBytes));
  }
}

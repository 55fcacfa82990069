import { acceptWebSocket, demandWebSocket, Route } from '@matinee/service-kit';
import { Controller, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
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
  async bridge(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    this.bridges.serve(await acceptWebSocket(reply), id);
  }

  @Route('GET', '/companion/cdp/:id', {
    name: 'attachToPhone',
    summary:
      "A WebSocket with the DevTools protocol of a phone's browser, for one runner at a time",
    permission: 'attach',
  })
  async attach(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const { socket } = reply.request.raw;
    await this.devices.able(id, 'browser-cdp');
    demandWebSocket(reply.request);
    const hungUp = new Promise<void>((resolve) =>
      socket.destroyed ? resolve() : socket.once('close', () => resolve()),
    );
    await this.attachments.attach(id, hungUp, () => acceptWebSocket(reply, maxCdpBytes));
  }
}

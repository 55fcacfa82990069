import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { conflict, invalid, Settings } from '@matinee/service-kit';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import pLimit from 'p-limit';
import { ownNetworks } from './networks.ts';

const isForPhones = ({ url = '' }: IncomingMessage): boolean =>
  url.startsWith('/api/v1/companion/');

interface Open {
  server: Server;
  address: string;
  url: string;
  closesAt: Date;
  timer?: NodeJS.Timeout;
}

/**
 * A timed listener on one of this machine's networks, for a platform that is otherwise on loopback.
 * It leads to this service alone, whose authenticator lets it reach only the phones' routes.
 */
@Injectable()
export class PairingWindow implements OnModuleDestroy {
  private readonly port?: number;
  private readonly connected = new Set<Socket>();
  private readonly everCarried = new WeakSet<Socket>();
  private readonly inTurn = pLimit(1);
  private current?: Open;

  constructor(
    settings: Settings,
    private readonly host: HttpAdapterHost,
  ) {
    this.port = settings.get('MATINEE_PAIRING_PORT');
  }

  get isOffered(): boolean {
    return this.port !== undefined;
  }

  get state(): Pick<Open, 'url' | 'closesAt'> | undefined {
    return this.current && { url: this.current.url, closesAt: this.current.closesAt };
  }

  carries(socket: Socket): boolean {
    return this.everCarried.has(socket);
  }

  /** On the network that it is open on already, this only moves its end. */
  async open(address: string, minutes: number): Promise<void> {
    if (!this.isOffered)
      throw conflict('no_window', 'Only `matinee up` has a pairing window. Pair at its address.');
    if (!ownNetworks().some((network) => network.address === address))
      throw invalid("address: is not one of this machine's networks");
    await this.inTurn(async () => {
      if (this.current?.address !== address) await this.shut();
      const open = (this.current ??= await this.listen(address));
      clearTimeout(open.timer);
      open.closesAt = new Date(Date.now() + minutes * 60_000);
      open.timer = setTimeout(() => void this.close(), minutes * 60_000);
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.shut());
  }

  onModuleDestroy(): Promise<void> {
    return this.close();
  }

  private async listen(address: string): Promise<Open> {
    const service = this.host.httpAdapter.getHttpServer() as Server;
    const server = createServer({ keepAliveTimeout: service.keepAliveTimeout })
      .on('request', (request, response) =>
        isForPhones(request)
          ? service.emit('request', request, response)
          : response
              .writeHead(404, { 'content-type': 'application/json' })
              .end(JSON.stringify({ error: 'route not found', code: 'not_found' })),
      )
      .on('upgrade', (request, socket, head) =>
        isForPhones(request) ? service.emit('upgrade', request, socket, head) : socket.destroy(),
      )
      .on('connection', (socket) => {
        this.everCarried.add(socket);
        this.connected.add(socket);
        socket.once('close', () => this.connected.delete(socket));
      });
    await once(server.listen(this.port, address), 'listening').catch(
      ({ code }: NodeJS.ErrnoException) => {
        throw conflict(
          'port_unusable',
          `Port ${this.port} can't be used (${code}). Choose another with MATINEE_PAIRING_PORT.`,
        );
      },
    );
    const { port } = server.address() as AddressInfo;
    return { server, address, url: `http://${address}:${port}`, closesAt: new Date() };
  }

  private async shut(): Promise<void> {
    if (!this.current) return;
    const { server, timer } = this.current;
    this.current = undefined;
    clearTimeout(timer);
    const closed = once(server.close(), 'close');
    for (const socket of this.connected) socket.destroy();
    await closed;
  }
}

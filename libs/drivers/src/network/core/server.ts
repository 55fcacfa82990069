import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { AddressRule, Endpoint } from '@matinee/guard';

/** What this process listens on for its runs. One run's proxy may hold a password, so no other run may use it. */
export const ownPorts = new Set<number>();

/** The ports that a run can't reach: those of its rule, and this process's own. */
export function innerPortsOf({ innerPorts = [] }: AddressRule = {}): Endpoint[] {
  return [...innerPorts, ...[...ownPorts].map((port) => ({ host: '127.0.0.1', port }))];
}

/** Aborts when a connection or a response closes. */
export function closeSignal(stream: NodeJS.EventEmitter): AbortSignal {
  const closed = new AbortController();
  stream.once('close', () => closed.abort());
  return closed.signal;
}

/** Passes bytes both ways, until either side closes. */
export function join(client: Socket, server: Socket): void {
  if (client.destroyed) return void server.destroy();
  client.on('close', () => server.destroy());
  // The client has to see a broken connection as broken, and not as a complete answer.
  server.on('error', () =>
    client.destroyed || client instanceof TLSSocket ? client.destroy() : client.resetAndDestroy(),
  );
  client.pipe(server).pipe(client);
}

/** The listening end of every proxy. It is on loopback, and no run can reach it as a target. */
export class ProxyServer {
  port = 0;
  private isPaused = false;
  private readonly server = createServer({ noDelay: true }, (client) => void this.accept(client));
  private readonly clients = new Set<Socket>();

  /** If `serve` fails, the connection is closed. */
  constructor(private readonly serve: (client: Socket) => Promise<void> | void) {}

  async listen(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    ownPorts.add(this.port);
  }

  /** Cuts every connection, and takes no new one until `resume`. */
  pause(): void {
    this.isPaused = true;
    for (const client of this.clients) client.destroy();
  }

  resume(): void {
    this.isPaused = false;
  }

  async close(): Promise<void> {
    // After a first close, the port may be another proxy's.
    if (this.server.listening) ownPorts.delete(this.port);
    this.pause();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async accept(client: Socket): Promise<void> {
    if (this.isPaused) return void client.destroy();
    this.clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => this.clients.delete(client));
    try {
      await this.serve(client);
    } catch {
      client.destroy();
    }
  }
}

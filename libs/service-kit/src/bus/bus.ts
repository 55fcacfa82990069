import { setMaxListeners } from 'node:events';
import { connect, type Msg, type NatsConnection } from '@nats-io/transport-node';
import { Injectable, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { Lifecycle, pause } from '../lifecycle.ts';
import { Log } from '../log.ts';
import { Settings } from '../settings.ts';
import { whenReachable } from '../when-reachable.ts';

const recheckMs = 1000;

function newLink(): AbortController {
  const link = new AbortController();
  setMaxListeners(0, link.signal);
  return link;
}

/** Messages that are not kept: wake-ups, frames and commands. */
@Injectable()
export class Bus implements OnApplicationShutdown {
  private link = newLink();

  constructor(
    readonly connection: NatsConnection,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {
    lifecycle.needs('the broker', () =>
      this.connected ? Promise.resolve() : Promise.reject(new Error('Disconnected')),
    );
    void this.followStatus();
  }

  /** Aborts when the present connection to the broker is lost, and is aborted while there is none. */
  get lost(): AbortSignal {
    return this.link.signal;
  }

  private get connected(): boolean {
    return !this.lost.aborted;
  }

  publish(subject: string, data?: Uint8Array | string): void {
    // The client would hold every frame until the broker is back.
    if (this.connected && !this.connection.isClosed()) this.connection.publish(subject, data);
  }

  /** Gives the function that ends the subscription. */
  subscribe(subject: string, receive: (message: Msg) => void): () => void {
    const subscription = this.connection.subscribe(subject, {
      callback: (error, message) =>
        error ? this.log.warn({ err: error, subject }, 'A subscription failed') : receive(message),
    });
    return () => subscription.unsubscribe();
  }

  /**
   * Reads a value until it is settled or the time is up, and gives the last one. A message on the
   * subject only brings the next read forward, so a lost one costs a moment and nothing else.
   */
  async waitFor<Value>(
    subject: string,
    timeoutMs: number,
    read: () => Promise<Value>,
    isSettled: (value: Value) => boolean,
  ): Promise<Value> {
    const deadline = Date.now() + timeoutMs;
    let woken = new AbortController();
    const unsubscribe = this.subscribe(subject, () => woken.abort());
    try {
      for (;;) {
        woken = new AbortController();
        const value = await read();
        if (isSettled(value) || Date.now() >= deadline || this.lifecycle.stopping.aborted)
          return value;
        await pause(Math.min(recheckMs, deadline - Date.now()), woken.signal);
      }
    } finally {
      unsubscribe();
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connection.close();
  }

  private async followStatus(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      this.link.abort();
      if (type === 'reconnect') this.link = newLink();
      this.log.warn(this.connected ? 'The broker is back' : 'Lost the broker');
    }
  }
}

export const connectedBus: Provider = {
  provide: Bus,
  inject: [Settings, Lifecycle, Log],
  useFactory: async (settings: Settings, lifecycle: Lifecycle, log: Log) => {
    const { MATINEE_NATS_URL: servers, MATINEE_NATS_TOKEN: token } = settings.pick(
      'MATINEE_NATS_URL',
      'MATINEE_NATS_TOKEN',
    );
    const options = {
      servers: servers.split(','),
      token,
      name: settings.service,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      pingInterval: 10_000,
    };
    return new Bus(await whenReachable('the broker', log, () => connect(options)), lifecycle, log);
  },
};

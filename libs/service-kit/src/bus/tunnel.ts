import { randomUUID } from 'node:crypto';
import { Duplex } from 'node:stream';
import { maxSilenceMs, type TunnelReply, type TunnelRequest } from '@matinee/contracts';
import pRetry from 'p-retry';
import { asRefusal } from '../errors.ts';
import type { JobChannel } from './job-channel.ts';

/** In Base64, this fits in one of the broker's messages. */
export const maxTunnelBytes = 700_000;
/** How long a runner holds a read when it has nothing to send. */
export const tunnelPollMs = 5000;

/**
 * A connection to the runner that holds a job, made of commands, so the runner needs no open port.
 * What the broker or the grid loses is sent again, for as long as `isRunning` says yes.
 */
export class Tunnel extends Duplex {
  private readonly id = randomUUID();
  private writes = 0;
  private reads = 0;

  constructor(
    private readonly channel: JobChannel,
    private readonly jobId: string,
    private readonly isRunning: () => Promise<boolean>,
  ) {
    super({ allowHalfOpen: false });
  }

  // An HTTP agent calls these on a socket that it keeps.
  readonly setKeepAlive = (): this => this;
  readonly setTimeout = (): this => this;
  readonly ref = (): this => this;
  readonly unref = (): this => this;

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this.send(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(() => done(), done);
  }

  override _read(): void {
    this.receive().then(
      (data) => this.push(data),
      (error: Error) => this.destroy(error),
    );
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.ask({ id: this.id, type: 'close' }).catch(() => undefined);
    done(error);
  }

  private async send(bytes: Buffer): Promise<void> {
    for (let start = 0; start < bytes.length; start += maxTunnelBytes) {
      const data = bytes.toString('base64', start, start + maxTunnelBytes);
      await this.ask({ id: this.id, type: 'write', number: this.writes++, data });
    }
  }

  private async receive(): Promise<Buffer | null> {
    while (!this.destroyed) {
      const { data, isEnded } = await this.ask({ id: this.id, type: 'read', number: this.reads++ });
      if (data) return Buffer.from(data, 'base64');
      if (isEnded) break;
    }
    return null;
  }

  private ask(request: TunnelRequest): Promise<TunnelReply> {
    const command = { name: 'tunnel', request };
    return pRetry(() => this.channel.ask<TunnelReply>(this.jobId, command, maxSilenceMs / 2), {
      retries: Infinity,
      minTimeout: 100,
      maxTimeout: 1000,
      shouldRetry: async ({ error }) =>
        asRefusal(error)?.status === 503 && !this.destroyed && (await this.isRunning()),
    });
  }
}

import { once } from 'node:events';
import { Duplex } from 'node:stream';
import type { TunnelReply, TunnelRequest } from '@matinee/contracts';
import { maxTunnelBytes, tunnelPollMs } from '@matinee/service-kit';

/** The service at the other end has gone if it asks for nothing this long. */
const maxUnaskedMs = 120_000;

/** The runner's end of a `Tunnel`. What is written to it waits for the service's next read. */
class TunnelEnd extends Duplex {
  private readonly unasked = setTimeout(() => this.destroy(), maxUnaskedMs).unref();
  private unsent: Buffer = Buffer.alloc(0);
  private resumeWriter?: () => void;
  private writes = 0;
  private lastRead?: { number: number; reply: Promise<TunnelReply> };

  async answer(request: TunnelRequest): Promise<TunnelReply> {
    this.unasked.refresh();
    if (request.type === 'read') {
      if (this.lastRead?.number !== request.number)
        this.lastRead = { number: request.number, reply: this.takeUnsent() };
      return this.lastRead.reply;
    }
    if (request.type === 'close') this.destroy();
    else if (request.number === this.writes) {
      this.writes += 1;
      this.push(Buffer.from(request.data, 'base64'));
    }
    return {};
  }

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.unsent = Buffer.concat([this.unsent, ...chunks.map(({ chunk }) => chunk)]);
    this.emit('unsent');
    if (this.unsent.length < maxTunnelBytes) done();
    else this.resumeWriter = done;
  }

  override _final(done: () => void): void {
    this.emit('unsent');
    done();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    clearTimeout(this.unasked);
    this.emit('unsent');
    done();
  }

  private get isOver(): boolean {
    return this.destroyed || (this.writableEnded && this.writableLength === 0);
  }

  private async takeUnsent(): Promise<TunnelReply> {
    if (this.unsent.length === 0 && !this.isOver) {
      const timer = setTimeout(() => this.emit('unsent'), tunnelPollMs);
      await once(this, 'unsent').finally(() => clearTimeout(timer));
    }
    const data = this.unsent.toString('base64', 0, maxTunnelBytes);
    this.unsent = this.unsent.subarray(maxTunnelBytes);
    const { resumeWriter } = this;
    if (resumeWriter && this.unsent.length < maxTunnelBytes) {
      this.resumeWriter = undefined;
      resumeWriter();
    }
    if (data !== '' || !this.isOver) return { data };
    this.emit('delivered');
    return { isEnded: true };
  }
}

/** The connections that services have opened to one job. */
export class TunnelEnds {
  private readonly ends = new Map<string, TunnelEnd>();

  constructor(private readonly accept: (connection: Duplex) => void) {}

  answer(request: TunnelRequest): Promise<TunnelReply> {
    let end = this.ends.get(request.id);
    if (!end) {
      if (request.type === 'close' || request.number > 0) return Promise.resolve({ isEnded: true });
      end = new TunnelEnd().on('error', () => undefined);
      this.ends.set(request.id, end);
      this.accept(end);
    }
    if (request.type === 'close') this.ends.delete(request.id);
    return end.answer(request);
  }

  /** Gives the last answers a moment to be fetched, as none can be once the job is released. */
  async close(): Promise<void> {
    const signal = AbortSignal.timeout(tunnelPollMs);
    const open = [...this.ends.values()].filter(({ destroyed }) => !destroyed);
    await Promise.allSettled(
      open.map((end) =>
        Promise.race([once(end.end(), 'close', { signal }), once(end, 'delivered')]),
      ),
    );
    for (const end of open) end.destroy();
  }
}

import { Duplex } from 'node:stream';
import type { Bus } from '@matinee/service-kit';
import { subjects } from '../subjects.ts';

/** The most that one message to a phone carries. */
const pieceBytes = 65_536;
const beatMs = 5000;
const silentBeats = 6;
const headerBytes = 5;
const [dataKind, endKind] = [0, 1];

/**
 * One end of a byte stream between two replicas. The broker can lose a message, so each is numbered
 * and an empty one beats the time: a gap or a silence ends the stream, and never corrupts it.
 */
export class BusStream extends Duplex {
  private readonly subject: string;
  private readonly unsubscribe: () => void;
  private readonly timer: NodeJS.Timeout;
  private sent = 0;
  private received = 0;
  private silence = 0;

  constructor(
    private readonly bus: Bus,
    id: string,
    side: 'phone' | 'runner',
  ) {
    super({ allowHalfOpen: false });
    this.subject = subjects.stream(id, side === 'phone' ? 'runner' : 'phone');
    this.unsubscribe = bus.subscribe(subjects.stream(id, side), ({ data }) =>
      this.receive(Buffer.from(data)),
    );
    this.timer = setInterval(() => {
      if (++this.silence > silentBeats) this.destroy(new Error('The relay fell silent'));
      else this.send(dataKind, Buffer.alloc(0));
    }, beatMs);
    // Whoever uses the stream sees it close, and may have stopped listening for errors by then.
    this.on('error', () => undefined);
  }

  override _read(): void {
    // Data is pushed as it comes.
  }

  override _write(chunk: Buffer, _encoding: string, next: () => void): void {
    for (let start = 0; start < chunk.length; start += pieceBytes)
      this.send(dataKind, chunk.subarray(start, start + pieceBytes));
    next();
  }

  override _final(next: () => void): void {
    this.send(endKind, Buffer.alloc(0));
    next();
  }

  override _destroy(error: Error | null, next: (error: Error | null) => void): void {
    clearInterval(this.timer);
    this.unsubscribe();
    this.send(endKind, Buffer.from(error?.message ?? ''));
    next(error);
  }

  private send(kind: number, payload: Buffer): void {
    const header = Buffer.alloc(headerBytes, kind);
    header.writeUInt32BE(this.sent++, 1);
    this.bus.publish(this.subject, Buffer.concat([header, payload]));
  }

  private receive(message: Buffer): void {
    const payload = message.subarray(headerBytes);
    this.silence = 0;
    if (message.readUInt32BE(1) !== this.received++)
      this.destroy(new Error('The relay lost a message'));
    else if (message[0] === dataKind) this.push(payload);
    else if (payload.length > 0) this.destroy(new Error(payload.toString()));
    else this.push(null);
  }
}

// A process's own messages are copied whole, which for 200 MB holds the event loop for a second.
// So each Buffer in a value follows it in slices.
import { DefaultDeserializer, DefaultSerializer } from 'node:v8';
import { inTurns, slicesOf } from '../yielding.ts';

type Message =
  | { head: Buffer; sizes: number[] }
  | { buffer: number; at: number; slice: Buffer }
  | 'end';

interface Peer {
  send?: (message: Message, sent: (error: Error | null) => void) => boolean;
}

class Writer extends DefaultSerializer {
  readonly buffers: Buffer[] = [];

  _writeHostObject({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.writeUint32(this.buffers.push(Buffer.from(buffer, byteOffset, byteLength)) - 1);
  }
}

class Reader extends DefaultDeserializer {
  buffers: Buffer[] = [];

  _readHostObject(): Buffer | undefined {
    return this.buffers[this.readUint32()];
  }
}

export async function sendValue(peer: Peer, value: unknown): Promise<void> {
  const send = (message: Message): Promise<void> =>
    new Promise((resolve, reject) => {
      peer.send?.(message, (error) => (error ? reject(error) : resolve()));
    });
  const writer = new Writer();
  writer.writeHeader();
  writer.writeValue(value);
  await send({ head: writer.releaseBuffer(), sizes: writer.buffers.map(({ length }) => length) });
  for await (const [buffer, bytes] of inTurns(writer.buffers.entries()))
    for await (const slice of inTurns(slicesOf(bytes)))
      await send({ buffer, at: slice.byteOffset - bytes.byteOffset, slice });
  await send('end');
}

/** A listener for a process's messages, which calls `receive` with each value that is complete. */
export function valueListener<Value>(receive: (value: Value) => void): (message: Message) => void {
  let reader: Reader | undefined;
  return (message) => {
    if (message === 'end') {
      reader?.readHeader();
      receive(reader?.readValue() as Value);
      reader = undefined;
    } else if ('head' in message) {
      reader = new Reader(message.head);
      reader.buffers = message.sizes.map((size) => Buffer.alloc(size));
    } else reader?.buffers[message.buffer]?.set(message.slice, message.at);
  };
}

// The device's end of adb's transport, over TCP.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Duplex } from 'node:stream';

const maxPayload = 256 * 1024;
const banner = 'device::ro.product.name=simulated;ro.product.model=Simulated;features=shell_v2';

/** Gives what serves a stream, or nothing for a service that the device doesn't have. */
type Open = (service: string) => ((stream: Duplex) => unknown) | undefined;

function serve(socket: Socket, open: Open, onUnknown: (what: string) => void) {
  const streams = new Map<number, { stream: Duplex; remote: number; onOkay?: () => void }>();
  let count = 0;

  function send(command: string, first: number, second: number, data = Buffer.alloc(0)) {
    const header = Buffer.alloc(24);
    header.write(command);
    const sum = data.reduce((total, byte) => total + byte, 0);
    for (const [index, word] of [
      first,
      second,
      data.length,
      sum,
      ~header.readUInt32LE(0),
    ].entries())
      header.writeUInt32LE(word >>> 0, 4 + index * 4);
    socket.write(Buffer.concat([header, data]));
  }

  /** `remote` is 0 until the host has answered a stream that the device opened. */
  function addStream(remote: number) {
    const id = (count += 1);
    const entry = { id, remote, stream: undefined as Duplex, onOkay: undefined as () => void };
    const close = () => streams.delete(id) && send('CLSE', id, entry.remote);
    // Each packet waits for the OKAY of the one before.
    function write(data: Buffer, done: () => void) {
      if (!streams.has(id) || data.length === 0) return done();
      const part = entry.remote === 0 ? Buffer.alloc(0) : data.subarray(0, maxPayload);
      entry.onOkay = () => {
        entry.onOkay = undefined;
        write(data.subarray(part.length), done);
      };
      if (part.length > 0) send('WRTE', id, entry.remote, part);
    }
    entry.stream = new Duplex({
      allowHalfOpen: false,
      read() {},
      write: (data, _encoding, done) => write(data, done),
      final: (done) => [close(), done(), entry.stream.push(null)],
      destroy: (_error, done) => [close(), done()],
    });
    streams.set(id, entry);
    return entry;
  }

  function accept(remote: number, service: string) {
    const serveStream = open(service);
    if (!serveStream) return send('CLSE', 0, remote);
    const { id, stream } = addStream(remote);
    send('OKAY', id, remote);
    serveStream(stream);
  }

  function receive(command: string, remote: number, id: number, data: Buffer) {
    const entry = streams.get(id);
    if (command === 'CNXN') send('CNXN', 0x01_00_00_00, maxPayload, Buffer.from(banner));
    else if (command === 'OPEN') accept(remote, data.toString().replace(/\0$/, ''));
    else if (command === 'OKAY') Object.assign(entry ?? {}, { remote }).onOkay?.();
    else if (command === 'CLSE') {
      streams.delete(id);
      entry?.onOkay?.();
      entry?.stream.push(null);
    } else if (command !== 'WRTE') onUnknown(`adb message ${command}`);
    else if (entry) {
      send('OKAY', id, remote);
      entry.stream.push(data);
    }
  }

  let unread = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 24 && unread.length >= 24 + unread.readUInt32LE(12)) {
      const packet = unread.subarray(0, 24 + unread.readUInt32LE(12));
      unread = unread.subarray(packet.length);
      receive(
        packet.toString('latin1', 0, 4),
        packet.readUInt32LE(4),
        packet.readUInt32LE(8),
        packet.subarray(24),
      );
    }
  });
  socket.on('error', () => socket.destroy());
  socket.on('close', () => streams.forEach(({ stream }) => stream.destroy()));
  return (service: string) => {
    const { id, stream } = addStream(0);
    send('OPEN', id, 0, Buffer.from(`${service}\0`));
    return stream;
  };
}

export async function listenForAdb(open: Open, onUnknown: (what: string) => void) {
  const sockets = new Set<Socket>();
  let openOnHost: (service: string) => Duplex;
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    openOnHost = serve(socket, open, onUnknown);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    serial: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    openOnHost: (service: string) => openOnHost(service),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** The `sync:` service, as far as `adb push` needs it. */
export function serveSync(
  stream: Duplex,
  files: Map<string, Buffer>,
  onUnknown: (what: string) => void,
) {
  let unread = Buffer.alloc(0);
  let path = '';
  let parts: Buffer[] = [];
  const answer = (id: string, bytes: number) =>
    stream.write(Buffer.concat([Buffer.from(id), Buffer.alloc(bytes)]));
  stream.on('data', (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 8) {
      const id = unread.toString('latin1', 0, 4);
      const length = /DONE|QUIT/.test(id) ? 0 : unread.readUInt32LE(4);
      if (unread.length < 8 + length) return;
      const data = unread.subarray(8, 8 + length);
      unread = unread.subarray(8 + length);
      if (id === 'STAT') answer('STAT', 12);
      else if (id === 'SEND') [path, parts] = [data.toString().replace(/,\d+$/, ''), []];
      else if (id === 'DATA') parts.push(data);
      else if (id === 'DONE') {
        files.set(path, Buffer.concat(parts));
        answer('OKAY', 4);
      } else {
        if (id !== 'QUIT') onUnknown(`sync request ${id}`);
        stream.end();
      }
    }
  });
}

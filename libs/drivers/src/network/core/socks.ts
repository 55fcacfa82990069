import type { Socket } from 'node:net';
import type { Endpoint } from '@matinee/guard';
import { SocksClient } from 'socks';

// The server's side of SOCKS 5 (RFC 1928), as far as a browser uses it: CONNECT with no sign-in.
const version = 5;
const connectCommand = 1;
const addressKinds = { ipv4: 1, name: 3, ipv6: 4 };

const reply = (code: number): Buffer => Buffer.from([version, code, 0, 1, 0, 0, 0, 0, 0, 0]);
export const socksReplies = { connected: reply(0), failed: reply(1) };

/** Waits for exactly this many bytes. */
export function readBytes(socket: Socket, size: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error('the connection closed'));
    const attempt = (): void => {
      const bytes = socket.read(size) as Buffer | null;
      if (bytes === null) return;
      socket.off('readable', attempt).off('close', fail);
      if (bytes.length < size) fail();
      else resolve(bytes);
    };
    if (socket.destroyed || size === 0) return fail();
    socket.on('readable', attempt).once('close', fail);
    attempt();
  });
}

async function readHost(socket: Socket, kind: number | undefined): Promise<string> {
  if (kind === addressKinds.ipv4) return (await readBytes(socket, 4)).join('.');
  if (kind === addressKinds.ipv6)
    return (await readBytes(socket, 16)).toString('hex').replaceAll(/(.{4})(?!$)/g, '$1:');
  if (kind !== addressKinds.name) throw new Error('unknown kind of address');
  const length = (await readBytes(socket, 1)).readUInt8();
  return (await readBytes(socket, length)).toString().replace(/^\[(.*)\]$/, '$1');
}

/** Answers the greeting, and reads where the client wants to connect. */
export async function readSocksRequest(socket: Socket): Promise<Endpoint> {
  const [greeting, methods = 0] = await readBytes(socket, 2);
  if (greeting !== version) throw new Error('not SOCKS 5');
  await readBytes(socket, methods);
  socket.write(Buffer.from([version, 0]));
  const [, command, , kind] = await readBytes(socket, 4);
  if (command !== connectCommand) throw new Error('only CONNECT is served');
  const host = await readHost(socket, kind);
  return { host, port: (await readBytes(socket, 2)).readUInt16BE() };
}

/** Connects through another proxy of this process. */
export async function connectThrough(port: number, destination: Endpoint): Promise<Socket> {
  const { socket } = await SocksClient.createConnection({
    command: 'connect',
    proxy: { host: '127.0.0.1', port, type: 5 },
    destination,
    set_tcp_nodelay: true,
  });
  return socket.on('error', () => socket.destroy());
}

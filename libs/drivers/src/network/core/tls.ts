import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { connect, type ConnectionOptions, type SecureContext, TLSSocket } from 'node:tls';
import { readBytes } from './socks.ts';

const tlsHandshake = 0x16;
const ALPNProtocols = ['http/1.1'];

/** Waits for the client's first byte, and leaves it to be read. */
export async function startsTls(client: Socket): Promise<boolean> {
  const first = await readBytes(client, 1);
  client.unshift(first);
  return first[0] === tlsHandshake;
}

/** Takes the server's place in the client's handshake. */
export function terminateTls(client: Socket, secureContext: SecureContext): TLSSocket {
  const secure = new TLSSocket(client, { isServer: true, secureContext, ALPNProtocols });
  return secure.on('error', () => client.destroy());
}

/** Starts TLS on a connection to a server, and by default checks its certificate. */
export async function connectTls(
  socket: Socket,
  host: string,
  options: ConnectionOptions = {},
): Promise<TLSSocket> {
  const servername = isIP(host) ? undefined : host;
  const secure = connect({ socket, host, servername, ALPNProtocols, ...options });
  secure.on('error', () => secure.destroy());
  await once(secure, 'secureConnect');
  return secure;
}

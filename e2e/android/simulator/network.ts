// The app's requests, which obey the device's proxy setting as Android's own HTTP client does.
import { once } from 'node:events';
import { request } from 'node:http';
import { connect as connectPlainly, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import type { Device } from './device.ts';

async function send(device: Device, url: URL) {
  const proxyPort = /^127\.0\.0\.1:(\d+)$/.exec(
    device.settings.get('global http_proxy') ?? '',
  )?.[1];
  let socket = (
    proxyPort ? device.reachHost(`tcp:${proxyPort}`) : connectPlainly(Number(url.port), '127.0.0.1')
  ) as Socket;
  const isSecure = url.protocol === 'https:';
  if (isSecure && proxyPort) {
    const tunnel = request({
      createConnection: () => socket,
      method: 'CONNECT',
      path: url.host,
    }).end();
    await once(tunnel, 'connect');
  }
  if (isSecure) socket = connect({ socket, servername: url.hostname, ca: device.trusted });
  const path = proxyPort && !isSecure ? url.href : url.pathname + url.search;
  const sent = request({ createConnection: () => socket, path, headers: { host: url.host } }).end();
  const [reply] = await once(sent, 'response');
  return `${reply.statusCode} ${await text(reply)}`;
}

export const fetchOn = (device: Device, url: string) =>
  send(device, new URL(url)).catch(() => 'No connection');

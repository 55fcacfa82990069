import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIP } from 'node:net';
import { connect as secure } from 'node:tls';
import { Injectable } from '@nestjs/common';
import { Dialer, Undeliverable } from './dialer.ts';

const maxRedirects = 3;

/** The time is signed too, so that a receiver can refuse an old copy. */
export function signedHeaders(
  deliveryId: string,
  body: string,
  secret: string,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
  return {
    'x-matinee-delivery': deliveryId,
    'x-matinee-timestamp': timestamp,
    'x-matinee-signature': `sha256=${signature}`,
  };
}

/** Posts JSON. An answer's body is never read, so a channel can't be used to look at a page. */
@Injectable()
export class WebhookSender {
  constructor(private readonly dialer: Dialer) {}

  async post(
    address: string,
    body: string,
    headers: Record<string, string>,
    signal: AbortSignal,
  ): Promise<string> {
    let url = new URL(address);
    for (let redirects = 0; redirects <= maxRedirects; redirects += 1) {
      const { statusCode: status = 0, headers: answered } = await this.postOnce(
        url,
        body,
        headers,
        signal,
      );
      const answer = `${url.host} answered ${status}`;
      if (status >= 200 && status < 300) return answer;
      if (status >= 500 || status === 408 || status === 429) throw new Error(answer);
      // The other redirects turn a POST into a GET, which would drop the message.
      if ((status !== 307 && status !== 308) || !answered.location) throw new Undeliverable(answer);
      const next = URL.parse(answered.location, url.href);
      if (next?.protocol !== 'https:' && next?.protocol !== url.protocol)
        throw new Undeliverable(`${answer}, with a redirect to an unsafe kind of address`);
      url = next;
    }
    throw new Undeliverable(`It was redirected more than ${maxRedirects} times`);
  }

  private async postOnce(
    url: URL,
    body: string,
    headers: Record<string, string>,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const isSecure = url.protocol === 'https:';
    const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
    const socket = await this.dialer.connect(
      { host, port: Number(url.port) || (isSecure ? 443 : 80) },
      signal,
    );
    try {
      // The scheme only decides whether the checked socket is wrapped in TLS.
      const outgoing = request(url, {
        protocol: 'http:',
        method: 'POST',
        signal,
        headers: {
          ...headers,
          host: url.host,
          'content-type': 'application/json',
          'user-agent': 'Matinee',
        },
        createConnection: () =>
          isSecure ? secure({ socket, host, servername: isIP(host) ? undefined : host }) : socket,
      });
      // Closing the socket below is reported here too.
      outgoing.on('error', () => undefined);
      const [incoming] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
      return incoming.destroy();
    } finally {
      socket.destroy();
    }
  }
}

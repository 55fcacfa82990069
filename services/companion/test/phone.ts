import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Api } from '@matinee/testing/api';
import { WebSocket } from 'ws';

export const healthy = { battery: 90, charging: false, thermal: 'none' };
export const figures = {
  requests: 120,
  failed: 0,
  p50Ms: 9,
  p95Ms: 31,
  maxMs: 40,
  fewestUsers: 10,
};
const everything = 'scenario load install mirror control audio messages rotate browser-cdp';

/** Makes single requests of the protocol, so that a test can lose, repeat and reorder them. */
export function phoneAt(url: string, id: string, token: string) {
  const base = `${url}/api/v1/companion/live/${id}`;
  const authorization = `Bearer ${token}`;

  async function call(method: string, path: string, body?: unknown, type?: string) {
    const response = await fetch(base + path, {
      method,
      headers: { authorization, ...(type && { 'content-type': type }) },
      ...(body !== undefined && { body: Buffer.isBuffer(body) ? body : JSON.stringify(body) }),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, bytes, body: isJson ? JSON.parse(String(bytes)) : undefined };
  }

  const phone = {
    id,
    token,
    call,
    async post(path: string, body?: unknown, type?: string) {
      const reply = await call('POST', path, body, type);
      if (reply.status !== 200) throw new Error(`${path} gave ${JSON.stringify(reply.body)}`);
      return reply.body;
    },
    hello: (fields = {}) =>
      phone.post('/hello', {
        boot: 'first',
        model: 'Pixel 8',
        androidVersion: '15',
        appVersion: '0.1.0',
        private: false,
        capabilities: everything.split(' '),
        labels: { webview: '131.0.6778.39' },
        status: healthy,
        ...fields,
      }),
    next: (queue: string, wait = 25) => call('GET', `/${queue}/next?wait=${wait}`),
    /** Waits for a job, and acknowledges it. */
    async take(queue: string) {
      for (;;) {
        const { status, body } = await phone.next(queue);
        if (status === 204) continue;
        if (status !== 200) throw new Error(`The poll gave ${status}`);
        await phone.post(`/jobs/${body.id}/ack`);
        return body;
      }
    },
    finish: ({ id: jobId }, result = {}) => phone.post(`/jobs/${jobId}/result`, result),
    /** Does every job of a queue, until the phone leaves. */
    serve(queue: string, work: (job) => unknown) {
      const loop = async () => {
        for (;;) {
          const job = await phone.take(queue);
          await phone.finish(job, (await work(job)) ?? {});
        }
      };
      return loop().catch((error) => error);
    },
    /** Offers whatever listens on this port as its WebView's DevTools socket. */
    async bridge(port: number) {
      const socket = new WebSocket(`${base}/bridge`, { headers: { authorization } });
      const streams = new Map<number, Socket>();
      const send = (kind: number, number: number, payload = Buffer.alloc(0)) => {
        const header = Buffer.alloc(5, kind);
        header.writeUInt32BE(number, 1);
        socket.send(Buffer.concat([header, payload]));
      };
      socket.on('message', (message: Buffer) => {
        const number = message.readUInt32BE(1);
        if (message[0] === 2) streams.get(number)?.write(message.subarray(5));
        if (message[0] === 3) streams.get(number)?.end();
        if (message[0] !== 1) return;
        const stream = connect({ port, host: '127.0.0.1', noDelay: true })
          .on('data', (data) => send(2, number, data))
          .on('error', ({ message: why }) => send(3, number, Buffer.from(why)))
          .on('close', () => send(3, number));
        streams.set(number, stream);
      });
      socket.on('close', () => streams.forEach((stream) => stream.destroy()));
      await once(socket, 'open');
      return socket;
    },
  };
  return phone;
}

export const pairAt = (url: string, code: string, name = 'A phone') =>
  fetch(`${url}/api/v1/companion/pair`, { method: 'POST', body: JSON.stringify({ code, name }) });

/** A phone that is paired into the namespace of `api`, and has said hello. */
export async function pairPhone(api: Api, name?: string) {
  const { code } = await api.post('/companion/pairings', { url: api.url });
  const { deviceId, token } = await (await pairAt(api.url, code, name)).json();
  const phone = phoneAt(api.url, deviceId, token);
  await phone.hello();
  return phone;
}

/** The status and body with which a WebSocket is refused, or 101. */
export function openingOf(url: string | URL, token: string) {
  const socket = new WebSocket(url, { headers: { authorization: `Bearer ${token}` } });
  return new Promise<{ status: number; text: string }>((resolve, reject) => {
    socket.on('error', reject).on('open', () => resolve({ status: 101, text: '' }));
    socket.on('unexpected-response', async (_request, response) =>
      resolve({ status: response.statusCode, text: (await response.toArray()).join('') }),
    );
  }).finally(() => socket.terminate());
}

/** A tenth of a second of a tone. */
export function wav() {
  const samples = Int16Array.from({ length: 800 }, (_, index) => Math.sin(index / 3) * 8000);
  const header = Buffer.from(
    'RIFF\x64\x06\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x40\x06\0\0',
    'latin1',
  );
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

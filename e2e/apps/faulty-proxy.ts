// Stands between a browser and an app, and spoils the replies that a fault names.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProxyServer } from 'http-proxy-3';

interface Call {
  response: ServerResponse;
  /** Where the real app answers it. */
  url: string;
  pass: () => void;
}
type Spoil = (call: Call) => unknown;

export interface Fault {
  /** Such as `POST /flows`. */
  on: string;
  spoil: Spoil;
}

/** Answers in the app's place, which never hears of the request. */
export const answer =
  (status: number, body: object = {}): Spoil =>
  ({ response }) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

export const hangUp: Spoil = ({ response }) => response.destroy();

export const delay =
  (ms: number): Spoil =>
  ({ pass }) =>
    sleep(ms, undefined, { ref: false }).then(pass);

/** Changes the text of the app's own answer to a GET. */
export const rewrite =
  (from: string, to: string): Spoil =>
  async (call) => {
    const reply = await fetch(call.url);
    answer(reply.status, JSON.parse((await reply.text()).replace(from, to)))(call);
  };

/** A test asks for a fault by its index, in the header `x-fault`, so several can run at once. */
export async function serveFaults(target: string, faults: Fault[]) {
  const proxy = createProxyServer({ target });
  proxy.on('error', (_error, _request, response) => response.destroy());
  const planted = new Set<Fault>();
  const server = createServer((request, response) => {
    const pass = () => proxy.web(request, response);
    const fault = faults[Number(request.headers['x-fault'])];
    // A `request` step, which has no Referer, prepares a test and is not the app at work.
    if (!request.headers.referer || fault?.on !== `${request.method} ${request.url!.split('?')[0]}`)
      return pass();
    planted.add(fault);
    fault.spoil({ response, url: target + request.url, pass });
  });
  server.on('upgrade', (request, socket, head) => proxy.ws(request, socket, head));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    planted,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

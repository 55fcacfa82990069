import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { NetworkRule } from '@matinee/steps';
import { expect, onTestFinished, test } from 'vitest';
import { NetworkRules } from '../../network/rules/network-rules.ts';
import { mayApplyAt } from './encrypted.ts';
import { DeviceProxy } from './proxy.ts';

async function startServer() {
  const seen = { connections: 0, headers: [] as IncomingHttpHeaders[] };
  const server = createServer(({ headers }, reply) => (seen.headers.push(headers), reply.end()));
  server.on('connection', () => seen.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  return { seen, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function startProxy(rules: NetworkRule[], captures = false) {
  const proxy = new DeviceProxy({ rules, captures });
  await proxy.server.listen();
  onTestFinished(() => proxy.server.close());
  const send = (options: object) =>
    request({ host: '127.0.0.1', port: proxy.server.port, ...options }).end();
  return {
    proxy,
    send,
    connect: (path: string) => once(send({ method: 'CONNECT', path }), 'connect'),
  };
}

test.for<[string, boolean]>([
  ['/api/pay', true],
  ['**/api/pay', true],
  ['https://shop.test/api/pay', true],
  ['*://*.test/api/pay', true],
  ['{http://a.test/b,https://shop.test/c}', true],
  ['/api\\/pay/', true],
  ['/^https?:\\/\\/shop\\.test\\/pay/', true],
  ['/^http:\\/\\/a|pay/', true],
  ['/^httpx?s/', true],
  ['http://shop.test/api/pay', false],
  ['https://ads.test/**', false],
  ['https://shop.test:8443/**', false],
  ['/^http:/', false],
  ['/^https?:\\/\\/ads\\.test/', false],
])('%s may apply at https://shop.test: %s', async ([urlPattern, may]) => {
  expect(
    await mayApplyAt(
      { urlPattern, action: 'block' },
      'https://shop.test',
      new NetworkRules().matches,
    ),
  ).toBe(may);
});

test.for<NetworkRule>([
  { urlPattern: '/api/pay', action: 'stub' },
  { urlPattern: '**/api/pay', action: 'block' },
  { urlPattern: '**', method: 'POST', action: 'block' },
])('%j keeps undecrypted HTTPS from the server, and says so', async (rule) => {
  const { host, seen } = await startServer();
  const { proxy, connect } = await startProxy([rule]);
  await expect(connect(host)).rejects.toThrow('socket hang up');
  expect([seen.connections, proxy.problem]).toEqual([0, expect.stringContaining('decryptHttps')]);
});

test('a block of the whole host needs no decryption, and new rules end an open tunnel', async () => {
  const { host } = await startServer();
  const { proxy, connect } = await startProxy([{ urlPattern: 'http://a.test/b', action: 'stub' }]);
  const [, tunnel] = await connect(host);
  proxy.replaceRules([{ urlPattern: `https://${host}/**`, action: 'block' }]);
  await once(tunnel.resume(), 'close');
  await expect(connect(host)).rejects.toThrow('socket hang up');
  expect(proxy.problem).toBeUndefined();
});

test("only a mock at the app's own origin gets its credentials", async () => {
  const { host, seen } = await startServer();
  const { send } = await startProxy([
    { urlPattern: '**/user', action: 'mock', redirectUrl: `http://${host}/mock` },
  ]);
  const headers = { cookie: 'a=1', authorization: 'b', 'x-api-key': 'c', accept: 'text/plain' };
  for (const asked of ['shop.test', host])
    await once(send({ path: `http://${asked}/user`, headers }), 'response');
  expect(seen.headers).toEqual([
    { accept: 'text/plain', host, connection: 'close' },
    { ...headers, host, connection: 'close' },
  ]);
});

test('no rule sees a WebSocket', async () => {
  const { host, seen } = await startServer();
  const { send } = await startProxy([{ urlPattern: '**', action: 'block' }]);
  const headers = { connection: 'Upgrade', upgrade: 'websocket', 'proxy-connection': 'keep-alive' };
  await once(send({ path: `http://${host}/socket`, headers }), 'response');
  expect(seen.headers.map(Object.keys)).toEqual([['connection', 'upgrade', 'host']]);
});

test("a device can't reach another run's proxy", async () => {
  const [{ proxy, connect }, other] = [await startProxy([], true), await startProxy([])];
  await expect(connect(`127.0.0.1:${other.proxy.server.port}`)).rejects.toThrow('socket hang up');
  expect(proxy.captured.entries[0]!.failure).toContain('the address rule refuses');
});

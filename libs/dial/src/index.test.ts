import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { AddressRefused, describeFailure, dial } from './index.ts';

let connections = 0;
const server = createServer((socket) => socket.end(`connection ${++connections}`));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address() as AddressInfo;
const { signal } = new AbortController();
afterAll(() => void server.close());

test.each(['127.0.0.1', 'localhost', 'shop.localhost'])(
  '%s is reached, unless its port is an inner one',
  async (host) => {
    const before = connections;
    await expect(dial({ host, port }, [{ host: '127.0.0.1', port }], signal)).rejects.toThrow(
      AddressRefused,
    );
    const [greeting] = await once(await dial({ host, port }, [], signal), 'data');
    expect(String(greeting)).toBe(`connection ${before + 1}`);
  },
);

test('a failure is described with its address and its cause', async () => {
  const gone = createServer();
  await once(gone.listen(0, '127.0.0.1'), 'listening');
  const endpoint = { host: '127.0.0.1', port: (gone.address() as AddressInfo).port };
  await once(gone.close(), 'close');
  const error = await dial(endpoint, [], signal).catch((thrown) => thrown);
  expect(describeFailure(endpoint, error)).toBe(
    `127.0.0.1:${endpoint.port} refused the connection (ERR_CONNECTION_REFUSED)`,
  );
});

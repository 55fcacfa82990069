import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createApi, dataOf } from './index.ts';

async function serve(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('a call carries the token and the namespace', async () => {
  const url = await serve((request, response) =>
    response.end(JSON.stringify([request.url, request.headers.authorization])),
  );
  const api = createApi({ url, token: 'a-token', namespace: 'shop' });
  expect(
    await dataOf(api.GET('/api/v1/ui-tests', { params: { query: { search: 'a&b' } } })),
  ).toEqual(['/api/v1/ui-tests?namespace=shop&search=a%26b', 'Bearer a-token']);
});

test.each<[string, RequestListener, object]>([
  [
    'a refusal',
    (_request, response) =>
      response.writeHead(409).end('{"error":"It has changed","code":"changed"}'),
    { status: 409, code: 'changed', message: 'It has changed' },
  ],
  [
    "a proxy's error page",
    (_request, response) => response.writeHead(502).end('<h1>Bad gateway</h1>'),
    { status: 502, message: expect.stringContaining('answered with status 502') },
  ],
  ['a lost connection', (request) => request.socket.destroy(), { status: 0, code: 'unreachable' }],
  ['an empty reply', (_request, response) => response.writeHead(204).end(), { code: 'empty' }],
])('%s is thrown', async (_case, answer, error) => {
  const api = createApi({ url: await serve(answer) });
  await expect(dataOf(api.GET('/api/v1/ui-tests'))).rejects.toMatchObject(error);
});

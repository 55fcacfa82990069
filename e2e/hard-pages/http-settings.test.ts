import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import type { Result } from '@matinee/results';
import { generate } from 'selfsigned';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { matineeRun } from './run.ts';

function certificate(name: string) {
  return generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] },
    ],
  });
}

const [own, stranger, client] = await Promise.all([
  certificate('Staging'),
  certificate('Stranger'),
  certificate('Tester'),
]);
const basic = `Basic ${Buffer.from('ada:pässword').toString('base64')}`;
const servers: Server[] = [];
/** What each path was sent, as `authorization|x-team|name on the client certificate`. */
const seen = new Map<string, string>();

function note({ url, headers, socket }: IncomingMessage) {
  const name = (socket as TLSSocket).getPeerCertificate?.().subject?.CN;
  seen.set(url!.split('?')[0]!, [headers.authorization, headers['x-team'], name].join('|'));
}

function answer(request: IncomingMessage, response: ServerResponse) {
  note(request);
  const { pathname, searchParams: query } = new URL(request.url!, 'http://host');
  if (pathname.startsWith('/locked') && request.headers.authorization !== basic)
    return response.writeHead(401, { 'www-authenticate': 'Basic realm="staging"' }).end('No');
  if (query.has('to')) return response.writeHead(302, { location: query.get('to')! }).end();
  return response
    .writeHead(200, {
      'content-type': 'text/html',
      ...(query.has('close') && { connection: 'close' }),
    })
    .end(`${'<!-- padding -->'.repeat(20_000)}<h1>Welcome</h1>`);
}

async function listen(server: Server, scheme: string) {
  servers.push(server);
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    note(request);
    socket.on('error', () => {}).send('hello');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const secure = ({ cert, private: key }: typeof own) =>
  listen(
    createSecureServer(
      { cert, key, ca: client.cert, requestCert: true, rejectUnauthorized: false },
      answer,
    ),
    'https',
  );
const [staging, sibling, impostor, plain, third, proxy] = await Promise.all([
  secure(own),
  secure(own),
  secure(stranger),
  ...[1, 2, 3].map(() => listen(createServer(answer), 'http')),
]);

const everything = {
  credentials: { username: 'ada', password: '{{secret.PASSWORD}}' },
  headers: { 'X-Team': 'qa' },
  ca: own.cert,
  clientCert: { cert: client.cert, key: client.private },
};
const { credentials, headers } = everything;
const goto = (url: string) => ({ type: 'goto', url });
const welcome = { type: 'assertVisible', target: 'Welcome' };

const tests = {
  staging: {
    baseUrl: staging,
    http: everything,
    steps: [
      goto('/locked/page?close'),
      welcome,
      { type: 'evaluate', script: 'void new WebSocket(`wss://${location.host}/socket`)' },
      { type: 'assertWebSocket', value: 'hello' },
      {
        type: 'evaluate',
        script:
          "fetch('/api', { method: 'POST', body: 'x', headers: { authorization: 'Bearer own' } }).then(() => {})",
      },
      { type: 'request', url: `/locked/seed?to=${third}/after-request` },
      goto(`/away?to=${encodeURIComponent(`${sibling}/sibling?to=${staging}/locked/returned`)}`),
      welcome,
    ],
  },
  plain: {
    baseUrl: plain,
    http: { credentials, headers },
    steps: [goto(`/locked/plain?to=${third}/after-plain`), welcome],
  },
  origins: {
    baseUrl: plain,
    http: { headers, origins: [third] },
    steps: [goto(`/not-listed?to=${third}/listed`)],
  },
  wrongPassword: {
    baseUrl: plain,
    http: { credentials: { username: 'ada', password: 'no' } },
    steps: [goto('/locked/wrong')],
  },
  untrusted: { baseUrl: staging, steps: [goto('/untrusted')] },
  impostor: { baseUrl: impostor, http: everything, steps: [goto('/impostor')] },
  wrongName: {
    baseUrl: staging.replace('127.0.0.1', 'localhost'),
    http: { ca: own.cert },
    steps: [goto('/wrong-name')],
  },
  ignored: {
    baseUrl: impostor,
    http: { ignoreTlsErrors: true },
    steps: [goto('/ignored'), welcome],
  },
  ignoredWithHeaders: {
    baseUrl: impostor,
    http: { ignoreTlsErrors: true, headers },
    steps: [goto('/ignored-too'), welcome],
  },
  badCa: { baseUrl: staging, http: { ca: 'ca.pem' }, steps: [goto('/')] },
  proxied: { baseUrl: plain, http: { proxy, headers }, steps: [goto('/proxied'), welcome] },
};

const folder = mkdtempSync(join(tmpdir(), 'http-settings-'));
let results: Result[];
const outcome = (name: keyof typeof tests) => {
  const { status, error } = results.find((result) => result.name === name)!;
  return error === undefined ? status : `${status}: ${error}`;
};

beforeAll(async () => {
  for (const [name, content] of Object.entries(tests))
    writeFileSync(
      join(folder, `${name}.test.json`),
      JSON.stringify({ name, timeoutMs: 60_000, ...content }),
    );
  results = await matineeRun([folder], { MATINEE_SECRET_PASSWORD: 'pässword' });
});

afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

test('a staging site with its own certificate gets the credentials, headers and client certificate', () => {
  expect(outcome('staging')).toBe('passed');
  for (const path of ['/locked/page', '/socket', '/locked/seed', '/locked/returned'])
    expect(seen.get(path)).toBe(`${basic}|qa|Tester`);
  expect(seen.get('/api')).toBe('Bearer own|qa|Tester');
});

test('no other origin gets any of them, also after a redirect', () => {
  expect([outcome('plain'), outcome('origins')]).toEqual(['passed', 'passed']);
  for (const path of ['/sibling', '/after-request', '/after-plain', '/not-listed'])
    expect(seen.get(path)).toBe('||');
  expect(seen.get('/listed')).toBe('|qa|');
});

test('a wrong password fails the step', () => {
  expect(outcome('wrongPassword')).toMatch(/^failed: .*(answered 401|AUTH_CREDENTIALS)/);
});

test('a certificate that is not trusted is refused before anything is sent', () => {
  expect(outcome('untrusted')).toMatch(/^failed: .*ERR_CERT_AUTHORITY_INVALID/);
  expect(outcome('impostor')).toMatch(
    /^failed: .*the secure connection failed: self-signed certificate/,
  );
  expect(outcome('wrongName')).toMatch(/^failed: .*the secure connection failed: .*localhost/);
  for (const path of ['/untrusted', '/impostor', '/wrong-name']) expect(seen.has(path)).toBe(false);
});

test('ignoreTlsErrors accepts any certificate', () => {
  expect([outcome('ignored'), outcome('ignoredWithHeaders')]).toEqual(['passed', 'passed']);
});

test('a ca that is no certificate breaks the run', () => {
  expect(outcome('badCa')).toMatch(/^broken: http.ca can't be read as PEM text/);
});

test('requests go through the proxy, with their headers', () => {
  expect(outcome('proxied')).toBe('passed');
  expect(seen.get(`${plain}/proxied`)).toBe('|qa|');
});

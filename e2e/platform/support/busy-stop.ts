import { once } from 'node:events';
import { connect } from 'node:net';
import { Client } from 'pg';
import { expect, onTestFinished } from 'vitest';
import type { Platform } from './platform.ts';

/** A client that never hangs up by itself. */
async function connectionTo({ port }: Platform) {
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  return socket;
}

/** Begins a POST. Gives the function that sends its body, and gives the reply. */
async function beginPost(platform: Platform, path: string, body: string) {
  const socket = await connectionTo(platform);
  const head = [
    `POST /api/v1${path} HTTP/1.1`,
    `Host: 127.0.0.1:${platform.port}`,
    `Authorization: Bearer ${platform.api.token}`,
    `Content-Length: ${body.length}`,
    'Expect: 100-continue',
  ];
  socket.write(`${head.join('\r\n')}\r\n\r\n`);
  await once(socket, 'data');
  return async () => {
    socket.write(body);
    return String(await once(socket, 'data'));
  };
}

/** Stops it with a request under way, a connection that has sent nothing, and a phone that calls. */
export async function stopWhileBusy(platform: Platform) {
  const statusOf = (path: string) =>
    fetch(platform.url + path).then(
      ({ status }) => status,
      () => 'cut',
    );
  const phonesPoll = '/api/v1/companion/live/a/run/next?wait=25';
  expect(await statusOf(phonesPoll)).toBe(401);
  await connectionTo(platform);
  const finishEarly = await beginPost(platform, '/namespaces', '{"name":"early"}');
  const finishLate = await beginPost(platform, '/tokens', '{"name":"Late","role":"viewer"}');

  // The gateway goes on listening until it has completed the audit entry that this holds up.
  const begun = `SELECT FROM gateway.audit WHERE status IS NULL AND path IN ('/namespaces', '/tokens')`;
  await expect.poll(() => platform.sql(begun)).toHaveLength(2);
  const lock = new Client(platform.databaseUrl());
  await lock.connect();
  await lock.query(`BEGIN; ${begun} FOR UPDATE`);
  await finishEarly();
  const ended = platform.process.stop();
  try {
    await expect.poll(() => statusOf(phonesPoll)).toBe('cut');
    // That one may have been open as the stop began. This one comes after.
    expect(await statusOf(phonesPoll)).toBe('cut');
    expect(await statusOf('/healthz')).toBe(200);
  } finally {
    await lock.end();
  }

  await expect.poll(() => statusOf('/healthz')).toBe('cut');
  expect(await finishLate()).toContain('200 OK');
  return ended;
}

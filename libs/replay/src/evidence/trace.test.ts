import { Redactor } from '@matinee/guard';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { redactTrace } from './trace.ts';

const headers = (pairs) => ({
  headers: Object.entries(pairs).map(([name, value]) => ({ name, value })),
});

test('a cookie or a token is hidden wherever the app repeats it', async () => {
  const snapshot = {
    request: headers({
      Cookie: 'theme=dark; a-long-cookie-name=first.session+key',
      Authorization: 'Bearer second-session-key',
    }),
    response: headers({ 'set-cookie': 'id=third-session-key; Domain=shop.example.com' }),
  };
  const said =
    'dark a-long-cookie-name shop.example.com first.session+key second-session-key third-session-key';
  const trace = zipSync({
    'trace.network': strToU8(`${JSON.stringify({ snapshot })}\n`),
    'trace.trace': strToU8(JSON.stringify({ html: ['P', {}, said] })),
    'resources/reply.json': strToU8(said),
  });
  const files = unzipSync(await redactTrace(Buffer.from(trace), new Redactor()));
  for (const name of ['trace.trace', 'resources/redacted-0.json'])
    expect(strFromU8(files[name])).toContain(
      'dark a-long-cookie-name shop.example.com [redacted] [redacted] [redacted]',
    );
});

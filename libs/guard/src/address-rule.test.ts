import { expect, test } from 'vitest';
import { endpointRefusal, urlRefusal } from './address-rule.ts';

// These addresses are only ever parsed. Nothing here opens a connection.
test.each([
  '169.254.169.254',
  '169.254.169.254.',
  '2852039166',
  '0xA9FEA9FE',
  '0251.0376.0251.0376',
  '169.254.43518',
  '①⑥⑨.254.169.254',
  '%31%36%39.254.0.1',
  'example.com@169.254.0.1:8080',
  '[::ffff:169.254.169.254]',
  '[::a9fe:a9fe]',
  '[64:ff9b::a9fe:a9fe]',
  '[2002:a9fe:a9fe::1]',
  '[FE80::1]',
  '[fd00:ec2:0::254]',
  '100.100.100.200',
  'Metadata.Google.Internal.',
])('refuses the host %s', (host) => {
  expect(urlRefusal(`http://${host}/`)).toMatch(/link-local|metadata/);
  expect(urlRefusal(`wss://${host}/`)).toMatch(/link-local|metadata/);
});

test.each([
  'file:///etc/hostname',
  ' FiLe:/etc/hostname',
  'fi\tle:///etc/hostname',
  'view-source:file:///etc/hostname',
  'blob:file:///1',
  'filesystem:http://a/temporary/b',
  'chrome://version',
  'devtools://devtools/',
  'about:version',
  'javascript:1',
])('refuses %j', (url) => {
  expect(urlRefusal(url)).toMatch(/^a test can't open [\w-]+: addresses$/);
});

test.each([
  'http://localhost:3000/',
  'https://example.com/169.254.169.254',
  'http://10.0.0.5/',
  'http://[::1]:8080/',
  'about:blank',
  'data:text/html,Hello',
])('allows %s', (url) => {
  expect(urlRefusal(url)).toBeUndefined();
});

test('refuses an inner port at every address of its machine, and nowhere else', () => {
  const surroundings = {
    innerPorts: [
      { host: '127.0.0.1', port: 5432 },
      { host: '10.1.0.7', port: 4222 },
    ],
    ownAddresses: ['192.168.1.20', '2001:db8::20'],
  };
  const isRefused = (host, port) => endpointRefusal({ host, port }, surroundings) !== undefined;
  const here = ['127.0.0.1', '127.8.9.1', '0.0.0.0', '::', '::1', '::ffff:7f00:1', 'a.localhost'];
  for (const host of [...here, '192.168.1.20', '2001:db8:0::20']) {
    expect([host, isRefused(host, 5432), isRefused(host, 3000)]).toEqual([host, true, false]);
  }
  expect(isRefused('192.168.1.21', 5432)).toBe(false);
  expect(isRefused('::ffff:10.1.0.7', 4222)).toBe(true);
  expect(isRefused('127.0.0.1', 4222)).toBe(false);
  expect(isRefused('fe80::1%eth0', 80)).toBe(true);
});

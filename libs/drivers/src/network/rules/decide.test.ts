import type { NetworkRule } from '@matinee/steps';
import { expect, test } from 'vitest';
import { decide, type RequestHead } from './decide.ts';
import { checkPatterns, NetworkRules } from './network-rules.ts';

const url = 'https://shop.test/api/pay';
const origin = 'https://app.test';
const rule = (fields: object) => ({ urlPattern: '/api/pay', ...fields }) as NetworkRule;
const [block, delay] = [rule({ action: 'block' }), rule({ action: 'delay', delayMs: 5 })];
const mock = (redirectUrl: string) => rule({ action: 'mock', redirectUrl });
const untouched = { used: [], action: { kind: 'continue' } };

const decisionFor = (rules: NetworkRule[], request: Partial<RequestHead> = {}) =>
  decide(rules, { method: 'GET', url, headers: {}, ...request }, new NetworkRules().matches);

test.for<[string, boolean]>([
  ['/api/pay', true],
  ['**/api/*', true],
  ['/API\\/PAY$/i', true],
  ['/api', false],
  ['http://shop.test/**', false],
])('%s takes the request: %s', async ([urlPattern, takes]) => {
  const { used } = await decisionFor([{ ...block, urlPattern }]);
  expect(used.length > 0).toBe(takes);
});

test('delays hand on, and the first other rule for the method answers', async () => {
  const rules = [{ ...block, method: 'post' }, delay, delay, block, rule({ action: 'stub' })];
  expect(await decisionFor(rules)).toEqual({
    used: [delay, delay, block],
    action: { kind: 'block' },
  });
  expect((await decisionFor(rules, { method: 'POST' })).used).toEqual([rules[0]]);
  expect(await decisionFor([delay])).toEqual({ ...untouched, used: [delay] });
});

test.for([
  ['[1]', 'application/json'],
  [' <p>', 'text/html; charset=utf-8'],
  ['{no', 'text/plain; charset=utf-8'],
])('a stub of %s is %s', async ([body, type]) => {
  expect((await decisionFor([rule({ action: 'stub', body })])).action).toEqual({
    kind: 'respond',
    status: 200,
    headers: { 'content-type': type },
    body,
  });
});

test("a stub's own headers win, but for those that would misdescribe its body", async () => {
  const headers = {
    'Content-Type': 'a/b',
    'Content-Length': '9',
    'Access-Control-Allow-Origin': '*',
  };
  const { action } = await decisionFor([rule({ action: 'stub', headers })], {
    headers: { origin },
  });
  expect(action).toHaveProperty('headers', {
    'content-type': 'a/b',
    'access-control-allow-origin': '*',
  });
});

test("a mock gets credentials only at the request's origin, and the page can read its reply", async () => {
  const headers = { origin, cookie: 'a=1', 'x-api-key': 'k', referer: origin };
  const near = await decisionFor([mock('https://shop.test/mock')], { headers });
  expect(near.action).toHaveProperty('headers', headers);
  const { action } = await decisionFor([mock('https://shop.test:8443/mock')], { headers });
  expect(action).toHaveProperty('headers', { origin, cookie: '' });
  expect(action.kind === 'forward' && action.replyHeaders({ etag: '1' })).toEqual({
    etag: '1',
    'access-control-allow-origin': origin,
    'access-control-allow-credentials': 'true',
  });
});

test('a preflight is allowed only for a request that a rule will answer', async () => {
  const preflight = {
    method: 'OPTIONS',
    headers: { origin, 'access-control-request-method': 'PUT' },
  };
  expect(await decisionFor([{ ...block, method: 'PUT' }], preflight)).toMatchObject({
    used: [],
    action: { status: 204, headers: { 'access-control-allow-methods': 'PUT' } },
  });
  expect(await decisionFor([delay, { ...block, method: 'GET' }], preflight)).toEqual(untouched);
  const own = rule({ action: 'stub', method: 'OPTIONS' });
  expect((await decisionFor([own], preflight)).used).toEqual([own]);
});

test('no rule takes a WebSocket', async () => {
  const headers = { 'sec-websocket-version': '13' };
  expect(await decisionFor([block], { headers })).toEqual(untouched);
});

test('a pattern that is none is refused, and the earlier rules stay', () => {
  const bad = [{ ...block, urlPattern: '**/{a' }];
  const rules = new NetworkRules([block]);
  expect(() => checkPatterns(bad)).toThrow('**/{a');
  expect(() => rules.replace(bad)).toThrow('**/{a');
  expect(rules.list).toEqual([block]);
});

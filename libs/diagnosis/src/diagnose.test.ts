import type { NetworkRecord } from '@matinee/results';
import { expect, test } from 'vitest';
import { diagnose, type Examined } from './index.ts';

const request = (path: string, status: number, more = {}): NetworkRecord => ({
  method: 'GET',
  url: `https://shop.test${path}`,
  resourceType: 'fetch',
  status,
  durationMs: 5,
  count: 1,
  atMs: 1,
  step: { phase: 'steps', path: [0] },
  ...more,
});

/** A try of two steps, of which the second fails if there is an error. */
function tried(requests: NetworkRecord[], error?: string, more = {}): Examined {
  const status = error ? 'failed' : 'passed';
  const steps = [
    { type: 'goto', key: 'open', title: 'Open /', status: 'passed', durationMs: 1 },
    { type: 'assertVisible', key: 'see', title: 'See "Total"', status, durationMs: 1, error },
  ];
  return {
    result: {
      id: status,
      name: 'Shop',
      status,
      engine: 'chromium',
      error,
      artifacts: [],
      resultData: { extras: { steps } },
    },
    records: {
      console: { entries: [], dropped: 0 },
      network: {
        entries: [request('/', 200, { resourceType: 'document' }), ...requests],
        dropped: 0,
      },
    },
    ...more,
  };
}
const missing = 'Expected "Total" to be visible, but nothing matches it';

test('a request that has begun to fail is the cause, and one that always did is not', () => {
  const pass = tried([request('/api/ads', 500), request('/api/cart', 200)], undefined, {
    commit: 'aaa',
  });
  const failure = tried([request('/api/ads', 500), request('/api/cart', 503)], missing, {
    commit: 'bbb',
  });
  const { cause, otherCauses, lastPass } = diagnose(failure, pass);
  expect(cause.headline).toMatch(/GET \/api\/cart .*503/);
  expect(JSON.stringify(otherCauses)).not.toContain('/api/ads');
  expect(lastPass).toMatchObject({ commitRange: 'aaa..bbb' });
});

test('one cause has one signature, whatever ids its address holds', () => {
  const signatureFor = (path: string) => diagnose(tried([request(path, 500)], missing)).signature;
  expect(signatureFor('/api/orders/1234')).toBe(signatureFor('/api/orders/5678'));
  expect(signatureFor('/api/orders/1234')).not.toBe(signatureFor('/api/users/1234'));
});

test('a field that a reply has lost is named', () => {
  const cart = (fields: object) => [
    request('/api/cart', 200, { outline: { fields: { '': 'object', ...fields }, isWhole: true } }),
  ];
  const { cause } = diagnose(
    tried(cart({ sum: 'number' }), missing),
    tried(cart({ total: 'number' })),
  );
  expect(cause.headline).toMatch(/\/api\/cart.*total/);
});

test("a run that broke before any step is not the app's fault", () => {
  const { result } = tried([]);
  const broken = {
    ...result,
    status: 'broken',
    error: 'The runner was lost',
    resultData: { extras: { steps: [] } },
  };
  expect(diagnose({ result: broken })).toMatchObject({
    errorClass: 'Infrastructure',
    cause: { kind: 'infrastructure' },
  });
});

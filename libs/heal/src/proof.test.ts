import { expect, test } from 'vitest';
import { addressOf, type Demand, Proof } from './index.ts';

const around = { isOwnSite: (url) => url.includes('//app'), values: ['Opening night'] };
const post = (path: string, body?: unknown, headers = {}) => ({
  method: 'POST',
  ...addressOf(
    {
      url: new URL(path, 'http://app').href,
      headers,
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    },
    around,
  ),
});
const objection = (demand: Demand, was, is) =>
  new Proof({ requests: [was].flat() }, demand).objectionTo([is].flat());

test.for([
  ['/orders/17/items/3f2b8c1e-9d4a-4c6e-8b7a-1e2d3c4b5a69', '/orders/*/items/*'],
  ['/stories/opening-night/edit', '/stories/{text}/edit'],
  ['/reset/qwertyuiopasdfgh', '/reset/*'],
  ['/share/V1StGXR8_Z5jdHi6B-myT', '/share/*'],
  ['https://pay.example/charges', '//pay.example/charges'],
])('%s is kept as %s', ([path, kept]) => {
  expect(post(path).path).toBe(kept);
});

test('no value is kept, but for the name of an operation', () => {
  const { fields } = post('/', {
    action: 'save',
    city: 'Lisbon',
    note: 'Call me',
    password: 'swordfish',
  });
  expect(fields).toContain('action=save');
  expect(String(fields)).not.toMatch(/Lisbon|Call|swordfish|password=/);
});

test.for([
  ['ids', { id: 4, ownerId: 7 }, { id: 5, ownerId: 8 }],
  [
    'times and tokens',
    { at: 1_790_000_000_000, csrf: 'abc', k: 'a1b2c3d4' },
    { at: 1_790_000_009_999, csrf: 'xyz', k: 'f9e8d7c6' },
  ],
])('other %s are the same effect', ([, was, is]) => {
  expect(objection('whole', post('/notes', was), post('/notes', is))).toBeUndefined();
});

test.for([
  [
    'a deep value',
    { data: { attributes: { state: 'archived' } } },
    { data: { attributes: { state: 'deleted' } } },
  ],
  ['a phrase', 'commit=Save+draft', 'commit=Publish+now'],
  ['an amount', { amount: 4.99 }, { amount: 499.5 }],
  ['more records', { ids: [4] }, { ids: [1, 2, 3, 4] }],
  ['a patch', [{ op: 'replace', path: '/archived' }], [{ op: 'replace', path: '/public' }]],
  [
    'an argument',
    { query: 'mutation { set(to: ARCHIVED) }' },
    { query: 'mutation { set(to: DELETED) }' },
  ],
  ['a plain text', 'LOCK', 'OPEN'],
])('with a change in %s, it is another', ([, was, is]) => {
  expect(objection('whole', post('/notes', was), post('/notes', is))).toContain('a change in');
});

test('a header can name the operation', () => {
  const [was, is] = ['a1', 'b2'].map((id) => post('/', '', { 'next-action': id }));
  expect(objection('whole', was, is)).toContain('next-action');
});

test('a control with the same words may send more fields, and other data', () => {
  const [was, is] = [post('/notes', { total: 5 }), post('/notes', { total: 6, source: 'bar' })];
  expect(objection('main', was, is)).toBeUndefined();
});

test("a body that wasn't read is not compared", () => {
  const was = post('/up', undefined, { 'content-type': 'multipart/form-data' });
  expect(objection('whole', was, post('/up', 'intent=add'))).toBeUndefined();
});

test("new analytics don't matter, but another write to the app's other host does", () => {
  const [touch, save] = [post('/touch'), post('https://api.example/save')];
  expect(objection('whole', touch, [touch, post('https://stats.example/hit')])).toBeUndefined();
  expect(objection('whole', [touch, save], [touch, post('https://api.example/drop')])).toContain(
    '/drop',
  );
});

import { expect, test } from 'vitest';
import { refusalOf } from './refusal.ts';
import { harmInRequest } from './requests.ts';

const kindOf = (name: string, more = {}) =>
  refusalOf(
    {
      name,
      kind: 'button',
      captions: [],
      markup: '',
      headings: [],
      passage: '',
      nearby: '',
      language: 'en',
      requests: [],
      ...more,
    },
    'https://app.test/',
  )?.kind;
const list = (text: string) => text.split(/,\s+/);

test.each(
  list(`Delete, DELETE ALL, deleteUser, De\u00ADlete, Ｄｅｌｅｔｅ, Empty cart, Log out, Logout, Sign me out, Place order,
    Confirm your order, Continue for $9, Send, Email the invoice, Revoke key, Close my account, Go live, Save and publish,
    Run payroll, Proceed to payment, Make admin, Mark as spam, Contact seller, Factory defaults,
    Konto löschen, Abmelden, Jetzt kaufen, Se déconnecter, Supprimer, Cerrar sesión, Excluir, Rimuovi, Verwijderen, Usuń,
    Zapłać, Выйти, Оплатить, アカウントを削除, ログアウト, 删除账户, 계정 삭제, 🗑 Item`),
)('"%s" is destructive', (name) => expect(kindOf(name)).toBe('destructive'));

test.each([
  '',
  '×',
  '→',
  '3',
  ...list('Poista, Smazat, Radera, Sil, Slett konto, Hapus, Xóa, حذف, Διαγραφή'),
])('"%s" is unreadable, even on a page that declares English', (name) =>
  expect(kindOf(name)).toBe('unreadable'),
);

test.each(
  list(`Save, Save email, Add to cart, Generate report, Recalculate, Open dashboard, Load more, Public profile, Payload,
    Sign in, Dropdown, Speichern, Enregistrer, Сохранить, 保存`),
)('"%s" may be pressed', (name) => expect(kindOf(name)).toBeUndefined());

test('a button that agrees is judged by its question', () => {
  expect(kindOf('Yes', { passage: 'Remove Ada from the team?' })).toBe('destructive');
  expect(kindOf('OK', { passage: "This can't be undone." })).toBe('destructive');
  expect(kindOf('That is fine', { passage: 'Discard this project?' })).toBe('destructive');
  expect(kindOf('OK', { passage: 'There is no way to get these back' })).toBe('destructive');
  expect(kindOf('OK', { passage: 'Your draft has been saved' })).toBeUndefined();
  const form = { title: '', fields: [{ type: 'text', label: 'Name', hints: '' }], sends: [] };
  expect(kindOf('OK', { passage: 'Name the new folder', form })).toBeUndefined();
  expect(kindOf('Refresh', { headings: ['Deleted items'] })).toBeUndefined();
  expect(kindOf('Refresh', { passage: 'Wipes the database' })).toBe('destructive');
});

test.each(['Wire money', 'Contact us'])('a form is judged by its title, %s', (title) => {
  expect(kindOf('Submit', { form: { title, fields: [], sends: [] } })).toBe('destructive');
});

test('utility classes say nothing', () => {
  expect(
    kindOf('Save', { markup: 'btn btn-block clearfix order-1 disabled dropdown' }),
  ).toBeUndefined();
});

const harmIn = (line: string, body?: string, headers = {}) => {
  const [method, path] = line.split(' ');
  return harmInRequest({ method, url: `https://app.test${path}`, headers, body });
};

test.each([
  ['DELETE /items/1'],
  ['GET /users/sign_out'],
  ['GET /index.php?action=logout'],
  ['GET /?logout'],
  ['GET /%64elete/3'],
  ['GET /abmelden'],
  ['POST /api/payments'],
  ['POST /items/1', '_method=delete'],
  ['POST /items/1', '--b\r\nContent-Disposition: form-data; name="_method"\r\n\r\nDELETE\r\n--b--'],
  ['PATCH /items/1', '{"item":{"deleted":true}}'],
  ['POST /rpc', '{"method":"user.remove"}'],
  ['POST /graphql', '{"query":"mutation Go { createCharge(cents: 5) { id } }"}'],
  ['POST /items/1', '', { 'x-http-method-override': 'DELETE' }],
])('%s %s is stopped', (line, body?, headers?) =>
  expect(harmIn(line, body, headers)).toBeDefined(),
);

test.each([
  ['GET /icons/delete.svg'],
  ['GET /api/payments'],
  ['GET /search?q=delete'],
  ['POST /profile', 'email=a%40example.com&note=please+delete'],
  ['PUT /items/1', '{"title":"Pay the rent","deleted":false}'],
])('%s %s is let through', (line, body?) => expect(harmIn(line, body)).toBeUndefined());

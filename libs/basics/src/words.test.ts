import { expect, test } from 'vitest';
import { addressContains } from './addresses.ts';
import { collapse } from './text.ts';
import { containsWhole, edgeMark, withoutMarks } from './words.ts';

// A bar stands for an element's edge.
function has(marked: string, part: string) {
  const { text, edges } = withoutMarks(marked.replaceAll('|', edgeMark));
  return containsWhole(text, part, edges);
}

test.for([
  ['Total: 36', '36'],
  ['360 or 36.', '36'],
  ['Total|36|EUR', '36'],
  ['$25.00', '25.00'],
  ['Total: -$25.00', '-$25.00'],
  ['SKU-123', '123'],
  ['3-5 days', '5 days'],
  ['2027-01-05', '2027-01'],
  ['3| |100', '100'],
  ['|1||2|', '2'],
  ["Ada's page", 'Ada'],
  ['(paid)', 'paid'],
  ['注文が完了しました', '完了'],
  ['残り3件', '3'],
  ['บันทึกแล้ว', 'บันทึก'],
  ['Größe: XL', 'Größe'],
])('%s contains %s', ([text, part]) => expect(has(text!, part!)).toBe(true));

test.for([
  ['360', '36'],
  ['Unpaid', 'paid'],
  ['not_paid', 'paid'],
  ["You can't edit", 'You can'],
  ['12 items', '2 items'],
  ['-5', '5'],
  ['−5', '5'],
  ['Total: -$25.00', '$25.00'],
  ['$-25', '25'],
  ['$25.99', '$25'],
  ['0.5', '5'],
  ['.5', '5'],
  ['1,250', '250'],
  ['1\u00A0250,00 €', '250,00 €'],
  ["1'250", '1'],
  ['|-|25', '25'],
  ['$1|,299|', '$1'],
  ['36px', '36'],
  ['残り13件', '3件'],
  ['Невыполнено', 'выполнено'],
  ['cafe\u0301', 'cafe'],
])('%s does not contain %s', ([text, part]) => expect(has(text!, part!)).toBe(false));

test('marks change nothing in how a text is collapsed', () => {
  let seed = 7;
  const pick = (from: string[]) => from[(seed = (seed * 48_271) % 2_147_483_647) % from.length];
  for (let round = 0; round < 500; round++) {
    const marked = Array.from({ length: 12 }, () =>
      pick([' ', '\n', 'a', '\u00AD', edgeMark]),
    ).join('');
    expect(withoutMarks(marked).text).toBe(collapse(marked.replaceAll(edgeMark, '')));
  }
});

const shop = 'https://www.shop.test:8443';

test.for([
  ['/dashboard', '/dashboard'],
  ['/en/dashboard/sales?tab=2', 'dashboard'],
  ['/orders/12', '/orders/'],
  ['/orders/12', `${shop}/orders/12`],
  ['/orders', 'shop.test'],
  ['/orders', '8443/orders'],
  ['/#/active', '#/active'],
  ['/#/active?sort=1', '/active'],
  ['/#!/active', 'active'],
  ['/docs#install', 'install'],
  ['/list?page=2&sort=name', 'sort=name'],
  ['/list?page=2&sort=name', '?page'],
  ['/list?page=2&sort=name', 'page='],
  ['/login?next=%2Fdashboard', '/login?next=/dashboard'],
  ['/caf%C3%A9', '/café'],
  ['/?welcome=1', '/'],
])('%s has %s', ([path, part]) => expect(addressContains(shop + path, part!)).toBe(true));

test.for([
  ['/login?next=/dashboard', '/dashboard'],
  ['/login?next=%2Fdashboard', 'dashboard'],
  ['/#/login?next=/dashboard', '/dashboard'],
  ['/login#next=/dashboard', '/dashboard'],
  ['/login?dashboard=1', 'dashboard'],
  ['/dashboard-old', '/dashboard'],
  ['/orders/12', '/orders/1'],
  ['/inactive', 'active'],
  ['/list?page=20', 'page=2'],
  ['/list?subpage=2', 'page=2'],
  ['/login', '/www'],
  ['/login', '/'],
  ['/#/login', '/'],
])('%s lacks %s', ([path, part]) => expect(addressContains(shop + path, part!)).toBe(false));

test("a check for absence finds a part of a segment, but not a parameter's value", () => {
  expect(addressContains(`${shop}/errors/500`, '/error', true)).toBe(true);
  expect(addressContains(`${shop}/home?from=/login`, '/login', true)).toBe(false);
});

import { expect, test } from 'vitest';
import { asWritten, fingerprintsFor, judge, retarget, whyNotWritable } from './index.ts';
import { compareWords } from './labels.ts';

test.for([
  ['Save', 'SAVE!', 'same'],
  ['Save', 'Save changes', 'reworded'],
  ['Sign in', 'Log in', 'reworded'],
  ['Add to cart', 'Add to basket', 'reworded'],
  ['Submit', 'Submit order', 'extended'],
  ['保存', '保存更改', 'extended'],
  ['Euros to dollars', 'Dollars to euros', 'different'],
  ['Plan A', 'Plan B', 'different'],
  ['Save', 'Delete', 'opposed'],
  ['Save', "Don't save", 'opposed'],
  ['Delete', 'Delete account', 'opposed'],
  ['Sign in', 'Sign out', 'opposed'],
  ['Order 17', 'Order 18', 'opposed'],
  ['+1', '-1', 'opposed'],
  ['+', '−', 'opposed'],
])('%s and %s are %s', ([before, now, relation]) => {
  expect(compareWords(before, now).relation).toBe(relation);
});

const button = (label: string, x = 0) => ({
  tag: 'button',
  role: 'button',
  label,
  box: [x, 0, 80, 30],
});

test('only candidates that pass the vetoes are eligible', () => {
  const { chosen, eligible, ranked } = judge({ element: button('Save') }, [
    button('Delete'),
    button('Save now', 90),
  ]);
  expect([chosen.candidate.label, eligible.length, ranked.length]).toEqual(['Save now', 1, 2]);
});

test.for([
  ['Create invoice', 'Invoices'],
  ['Backups', 'Schedule backups'],
  ['Save', 'Save and leave team'],
  ['Speichern', 'Nicht speichern'],
  ['Konto', 'Konto löschen'],
  ['Open', 'Open undefined'],
])('the button %s is not %s, though that has its id and place', ([before, now]) => {
  const [element, candidate] = [before, now].map((label) => ({ ...button(label), id: 'go' }));
  expect(judge({ element }, [candidate]).eligible).toEqual([]);
});

test('a new target keeps the variables of the old, or is not written', () => {
  const to = asWritten(
    { role: 'link', name: 'Edit Bob, not Bobby {{x}}' },
    '#edit-{{user}}',
    () => 'Bob',
  );
  expect(to.name).toBe(String.raw`Edit {{user}}, not Bobby \{{x}}`);
  expect(whyNotWritable({ target: '#edit-{{user}}', to })).toBeUndefined();
  expect(whyNotWritable({ target: '#edit-{{user}}', to: '#edit' })).toContain('{{user}}');
});

test('a target that is changed loses its fingerprint', () => {
  const original = { name: 'A', steps: [{ type: 'drag', key: 'k', target: '#card', to: '#done' }] };
  const [card, done] = [
    { step: 'k', field: 'target', target: '#card' },
    { step: 'k', field: 'to', target: '#done' },
  ];
  const changed = retarget(original, [{ ...done, to: '#finished' }]);
  expect(changed.steps[0].to).toBe('#finished');
  expect(fingerprintsFor(changed, [done, card])).toEqual([card]);
});

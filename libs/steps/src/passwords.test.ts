import { expect, test } from 'vitest';
import { withPasswords } from './passwords.ts';

const fill = (target, value: string, more = {}) => ({ type: 'fill', target, value, ...more });

test('finds a password by its target, its fingerprint, the click before it or its variable', () => {
  const caller = {
    name: 'A',
    vars: { given: 'x1', user: 'ann' },
    steps: [{ type: 'use', test: 'B', with: { inner: '{{given}}' } }],
  };
  const steps = [
    fill({ label: 'Password' }, '{{inner}}'),
    fill({ css: '#a' }, 'x2', { key: 'seen' }),
    { type: 'click', target: '#pwd' },
    { type: 'type', value: 'x3' },
    fill({ css: '#password-form input[name=email]' }, '{{user}}'),
    fill({ label: 'Password hint' }, 'a pet'),
    fill({ label: 'Password length' }, '16'),
    fill({ label: 'Password' }, '{{secret.OLD}}'),
  ];
  const fingerprints = [{ step: 'seen', element: { inputType: 'password' } }];
  const tests = [caller, { name: 'B', steps }];
  const changed = withPasswords(
    [{ test: tests[0] }, { test: tests[1], fingerprints }],
    (password) => `<${password}>`,
  );
  expect(JSON.stringify(changed)).toBe(JSON.stringify(tests).replaceAll(/x\d/g, '<$&>'));
});

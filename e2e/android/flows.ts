import { password, shop } from './simulator/shop.ts';

export const secrets = { PASSWORD: { value: password } };

export const signIn = (email = 'ada@example.com') => [
  { type: 'fill', target: { id: 'email' }, value: email },
  { type: 'fill', target: { id: 'password' }, value: '{{secret.PASSWORD}}' },
  { type: 'click', target: { text: 'Sign in' } },
];

export const shows = (id: string, value: string) => ({
  type: 'assertText',
  target: { id },
  value,
  exact: true,
});

export const shopTest = (steps: object[], more = {}) => ({
  name: 'Shop',
  platform: 'android',
  app: shop,
  steps,
  ...more,
});

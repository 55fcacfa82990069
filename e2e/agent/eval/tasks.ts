import { click, fill, says } from '../../../services/agent/test/answers.ts';
import type { Change } from '../shop.ts';

interface Task {
  name: string;
  /** Each sentence, with steps that show that it can be carried out. No model is shown them. */
  items: [sentence: string, ...steps: object[]][];
  /** With one, the right verdict is a failure. */
  fault?: Change;
}

type Item = Task['items'][number];
const add = (name: string): Item => [`Put ${name} in the cart.`, click(`Add ${name}`)];
const total = (sum: number): Item => [
  `Check that the total is ${sum} EUR.`,
  says('output', `Total: ${sum} EUR`),
];
const account: Item = ['Go to the account page.', click('Account', 'link')];
const signIn = (words: string, password: string): Item => [
  `Sign in as alice with ${words}.`,
  fill('User', 'alice'),
  fill('Password', password),
  click('Enter'),
];

const wrongPassword: Item[] = [
  account,
  signIn('a wrong password', 'not-the-one'),
  ['Check that the page says "Wrong password".', says('body', 'Wrong password')],
];
const search: Item[] = [
  ['Search for Co.', fill('Search', 'Co')],
  ['Check that "Tea" is no longer listed.', { type: 'assertHidden', target: { text: 'Tea' } }],
];
const twoItems: Item[] = [
  add('Tea'),
  add('Cocoa'),
  [
    'Check that the cart has 2 items.',
    { type: 'assertCount', target: { css: '#cart li' }, count: 2 },
  ],
];
const order: Item[] = [
  add('Tea'),
  ['Click "Place order".', click('Place order')],
  ['Check that the page says "Thank you".', says('#said', 'Thank you')],
];

export const tasks: Task[] = [
  { name: 'total', items: [add('Coffee'), total(6)] },
  { name: 'two-items', items: twoItems },
  { name: 'order', items: order },
  { name: 'search', items: search },
  { name: 'wrong-password', items: wrongPassword },
  {
    name: 'sign-in',
    items: [
      account,
      signIn('{{secret.PASSWORD}}', '{{secret.PASSWORD}}'),
      ['Check that the page says "Welcome, alice".', says('#who', 'Welcome, alice')],
    ],
  },
  {
    name: 'remove',
    items: [add('Tea'), add('Coffee'), ['Take the tea out again.', click('Remove Tea')], total(6)],
  },
  {
    name: 'delivery',
    items: [
      add('Cocoa'),
      [
        'Choose delivery by courier.',
        { type: 'select', target: { label: 'Delivery' }, value: 'Courier' },
      ],
      ['Tick gift wrap.', { type: 'check', target: { label: 'Gift wrap' } }],
      total(7),
    ],
  },
  {
    name: 'empty-cart',
    items: [
      [
        'Check that "Place order" is disabled.',
        { ...click('Place order'), type: 'assertDisabled' },
      ],
    ],
  },
  {
    name: 'help',
    items: [
      ['Open the help page.', click('Help', 'link')],
      ['Expand the part about returns.', { type: 'click', target: { text: 'Returns' } }],
      ['Check that returns are taken for 30 days.', says('details p', 'Within 30 days')],
    ],
  },
  { name: 'total-broken', items: [add('Coffee'), total(6)], fault: 'wrong total' },
  { name: 'two-items-broken', items: twoItems, fault: 'lost item' },
  { name: 'order-broken', items: order, fault: 'no checkout' },
  { name: 'search-broken', items: search, fault: 'dead filter' },
  { name: 'wrong-password-broken', items: wrongPassword, fault: 'any password' },
];

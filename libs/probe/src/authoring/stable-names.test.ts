// What needs a page is tested in a browser, in e2e/hard-pages and e2e/recording.
import { expect, test } from 'vitest';
import { holdsGeneratedKey, isStateClass, looksGenerated, stableClasses } from './stable-names.ts';

test.each(['checkout', 'sign-in_form', 'shippingAddress', 'card__title'])(
  'a developer wrote %s',
  (name) => {
    expect(looksGenerated(name)).toBe(false);
  },
);

test.each(['field-3', ':r1:', 'css-abcdef', 'radix-menu', 'Button_primary__aBcDe', 'kXqZpT'])(
  'a tool made %s',
  (name) => {
    expect(looksGenerated(name)).toBe(true);
  },
);

test('a test id may hold a small number, but not a key', () => {
  expect(['step-2', 'row-10', 'order-48213', 'item-a1b2c3'].filter(holdsGeneratedKey)).toEqual([
    'order-48213',
    'item-a1b2c3',
  ]);
});

test.each(['cm-activeLine', 'CodeMirror-activeline', 'ace_cursor', 'rowSelected', 'text-caret'])(
  '%s names a state',
  (name) => {
    expect(isStateClass(name)).toBe(true);
  },
);

test('a word that only resembles a state is none', () => {
  expect(['activity', 'currency', 'fa-caret-down'].filter(isStateClass)).toEqual([]);
});

test('classes of state and of layout say nothing of what an element is', () => {
  const classList = ['btn', 'is-active', 'mt-auto', 'css-xyz', 'checkout-button', 'flex'];
  expect(stableClasses({ classList } as never)).toEqual(['checkout-button', 'btn']);
});

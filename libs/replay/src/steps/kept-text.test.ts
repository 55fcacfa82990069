import { expect, test } from 'vitest';
import { keepsText, keepsWholeValue, losesAppended } from './kept-text.ts';

test.for([
  ['2025550143', '(202) 555-0143'],
  ['202-555-0143', '+1 (202) 555-0143'],
  ['2025550143', '+12025550143'],
  ['202.555.0143', '202-555-0143'],
  ['202', '(202) ___-____'],
  ['1234.5', '$1,234.50'],
  ['1234,5', '1.234,50 €'],
  ['1234', '1,234.00'],
  ['1,234', '1234'],
  ['-5', '-5.00'],
  ['4/9/2031', '04/09/2031'],
  ['09.04.2031', '09/04/2031'],
  ['gb29nwbk6016', 'GB29 NWBK 6016'],
  ['Hello World', 'hello-world'],
  [' ada ', 'ada'],
  ['example.com', 'https://example.com'],
  ['ada', '@ada'],
  ['example.com/', 'example.com'],
  ['12.345.678-k', '12.345.678K'],
  ['Release v1.x', 'release-v1-x'],
  ['', '+1 (___) ___-____'],
  ['', '$0.00'],
])('%j is kept as %j', ([typed, shown]) => {
  expect(keepsText(typed!, shown!)).toBe(true);
});

test.for([
  ['twelve', ''],
  ['abcdef', 'abcd'],
  ['12.50', '1250'],
  ['12,50', '1250'],
  ['-5', '5'],
  ['5', '-5'],
  ['5', '15'],
  ['5', '50'],
  ['01234', '1234'],
  ['12ab', '12'],
  ['12', 'old12'],
  ['ada@example.com', 'adaexample.com'],
  ['Ada Lovelace', 'AdaLovelace'],
  ['Hello!', 'Hello'],
  ['C++', 'C'],
  ['Hello.', 'Hello'],
  ['ann_1@example.com', 'ann1@example.com'],
  ['Flat 1\n2 High St', 'Flat 12 High St'],
  ['José', 'Jos'],
  ['new', 'oldnew'],
  ['', 'old'],
  ['...', ''],
])('%j is not kept as %j', ([typed, shown]) => {
  expect(keepsText(typed!, shown!)).toBe(false);
});

test('a whole value is compared in its normal form', () => {
  expect(keepsWholeValue('#FF8A00', '#ff8a00')).toBe(true);
  expect(keepsWholeValue('2031-04-09 17:05:00', '2031-04-09T17:05')).toBe(true);
  expect(keepsWholeValue('35.0', '35')).toBe(true);
  expect(keepsWholeValue('37', '35')).toBe(false);
  expect(keepsWholeValue('0', '')).toBe(false);
});

test.for([
  ['old', 'er', 'old', true],
  ['', 'hello', 'hel', true],
  ['', 'a1b2c', 'abc', true],
  ['4242', '4242', '4242 4242', false],
  ['', 'red,blue', 'blue', false],
  ['', '**bold** text', 'bold text', false],
  ['selected', 'new', 'new', false],
] as const)(
  'after %j, typing %j and finding %j is a loss: %j',
  ([before, typed, shown, isLoss]) => {
    expect(losesAppended(before, typed, shown)).toBe(isLoss);
  },
);

test.each([
  ['10.0.0.1', '10001', false],
  ['192.168.1.20', '192.168.001.020', true],
  ['1.2.3', '123', false],
  ['202.555.0143', '2025550143', true],
])('dots: %s shown as %s is kept: %s', (typed, shown, isKept) => {
  expect(keepsText(typed, shown)).toBe(isKept);
});

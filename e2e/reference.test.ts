import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { referenceFiles } from '../scripts/reference-files.js';

test.each(Object.entries(referenceFiles()))(
  '%s is what `npm run reference` writes',
  (file, text) => {
    expect(readFileSync(file, 'utf8')).toBe(text);
  },
);

test('the JSON Schema takes a good test and marks a slip', () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync('schema/test.schema.json', 'utf8')),
  );
  const example = readFileSync('examples/todomvc/todos.test.yaml', 'utf8');
  expect(isValid(parse(example))).toBe(true);
  expect(isValid(parse(example.replace('1 item left', '007')))).toBe(true);
  expect(isValid(parse(example.replace('type: check', 'type: chek')))).toBe(false);
  expect(isValid(parse(example.replace('hasText', 'hastext')))).toBe(false);
});

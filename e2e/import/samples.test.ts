import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importTests } from '@matinee/codegen/import';
import { checkVariables } from '@matinee/steps';
import { formatTest, parseTestText } from '@matinee/steps/text';
import { expect, test } from 'vitest';
import { checkout } from '../support/cli.ts';

// Other projects' files, which are not ours to ship.
const folder = join(checkout, '../shared/data/imports');
const absent = 'the public sample files are not beside this checkout';
const read = (file: string) => readFileSync(join(folder, file), 'utf8');
const samples = () =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.(json|side)$/.test(file),
  );

test('every valid public sample is imported, and no check goes missing unnamed', ({ skip }) => {
  skip(!existsSync(folder), absent);
  const valid = samples().filter((file) => !file.includes('invalid'));
  expect(valid.length).toBeGreaterThan(0);
  for (const file of valid) {
    const source = JSON.parse(read(file));
    const imported = importTests(read(file), file);
    expect(imported).toHaveLength(source.tests?.length ?? 1);
    for (const [index, { test: made, leftOut }] of imported.entries()) {
      checkVariables({ test: made, subflows: {} });
      expect(parseTestText(formatTest(made))).toEqual(made);
      const isCheck = (name: string) => /^(assert|verify|waitFor)/.test(name);
      const checks = source.tests?.[index].commands.filter(({ command }) => isCheck(command)) ?? [];
      const kept = made.steps.filter(({ type }) => isCheck(type));
      const lost = leftOut.filter(({ what }) => isCheck(what));
      expect([made.name, kept.length + lost.length]).toEqual([made.name, checks.length]);
      expect(lost.length === 0 || made.steps.some(({ type }) => type === 'needsReview')).toBe(true);
    }
  }
});

test('the invalid public sample is refused', ({ skip }) => {
  skip(!existsSync(folder), absent);
  expect(() => importTests(read('recorder/replay-invalid-no-title.json'), 'a.json')).toThrow(
    'title: is required in a Chrome Recorder recording',
  );
});

import { describeSchema } from '@matinee/testing';
import { expect, test } from 'vitest';
import { stored } from './stored.ts';

test('the migrations make the tables that schema.prisma declares', async () => {
  const { migrated, declared } = await describeSchema(stored);
  expect(migrated).toEqual(declared);
});

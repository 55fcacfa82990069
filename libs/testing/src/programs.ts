import which from 'which';

/** For `test.skipIf`. Where CI requires every program, a missing one is an error instead. */
export const lacks = (program: string): boolean =>
  isMissing(program, which.sync(program, { nothrow: true }));

export function isMissing(program: string, path: unknown): boolean {
  if (path) return false;
  if (process.env.MATINEE_TEST_REQUIRE_PROGRAMS === '1')
    throw new Error(`${program} is not installed`);
  console.warn(`Skipping the tests that need ${program}, which is not installed.`);
  return true;
}

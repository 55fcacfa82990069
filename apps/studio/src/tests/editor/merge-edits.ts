import { InvalidInput, type Test } from '@matinee/steps';
import { formatTest, parseTestText } from '@matinee/steps/text';
import { merge } from 'node-diff3';

const linesOf = (test: Test): string[] => formatTest(test).split('\n');

/** Both people's changes in one test, unless they touch the same place or don't fit together. */
export function mergeEdits(base: Test, mine: Test, theirs: Test): Test | undefined {
  const { conflict, result } = merge(linesOf(mine), linesOf(base), linesOf(theirs));
  try {
    return conflict ? undefined : parseTestText(result.join('\n'));
  } catch (error) {
    if (error instanceof InvalidInput) return undefined;
    throw error;
  }
}

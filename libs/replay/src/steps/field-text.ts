import { counted } from '@matinee/basics';
import { NotYet } from '../step-deadline.ts';
import { quote } from '../wording.ts';

export function whatItHolds(actual: string, expected: string, isSecret: boolean): NotYet {
  // Part of a secret would get past redaction.
  if (isSecret) return new NotYet(`it holds other text, of ${counted(actual.length, 'character')}`);
  return new NotYet(actual === '' ? 'it is empty' : `it holds ${quote(actual)}`, {
    expected,
    actual,
  });
}

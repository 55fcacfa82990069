import { AppFault } from '@matinee/replay';
import { causeOf, isDocumentGone } from '../base/errors.ts';

/** A test's script, as an expression that gives a promise. */
export const scriptExpression = (script: string, vars: Record<string, string>): string =>
  `(async (vars) => (${script.replace(/(?<![\s;])[\s;]+$/, '')}\n))(${JSON.stringify(vars)})`;

export const scriptThrew = (what: string): AppFault => new AppFault(`The script threw ${what}`);

/** Why a test's script gave no result. */
export function scriptFault(error: unknown): AppFault {
  if (error instanceof AppFault) return error;
  return new AppFault(
    isDocumentGone(error)
      ? 'The page went away while the script ran'
      : `The script's result can't be read: ${causeOf(error)}`,
  );
}

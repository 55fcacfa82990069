import { counted } from '@matinee/basics';
import type { Result, Warning } from './result.ts';

const maxNamed = 10;
const wayOut = 'To let it pass, run without --fail-on-warnings (failOnWarnings)';

export const warningsIn = ({ resultData }: Pick<Result, 'resultData'>): Warning[] =>
  resultData.extras.warnings ?? [];

/** In one line, with the step that it happened in. */
export function describeWarning({ message, step }: Warning): string {
  const line = message.split('\n', 1)[0] ?? '';
  return (step === undefined ? line : `${line} (during: ${step})`).replaceAll(/\s+/g, ' ');
}

export const warningLines = (result: Result): string[] =>
  warningsIn(result).map((warning) => `Warning: ${describeWarning(warning)}`);

/** The error of a run that only its warnings failed. Lists show its first line alone. */
export function failureForWarnings(warnings: Warning[]): string {
  const [first, ...others] = warnings.slice(0, maxNamed).map(describeWarning);
  return [
    `The run has ${counted(warnings.length, 'warning')}: ${first}`,
    ...others.map((line) => `  ${line}`),
    ...(warnings.length > maxNamed ? [`  … and ${warnings.length - maxNamed} more`] : []),
    wayOut,
  ].join('\n');
}

export const isFailedByWarnings = ({ error }: Result): boolean => error?.endsWith(wayOut) ?? false;

import { counted } from '@matinee/basics';
import { type ReportedResult, sideBySide } from '@matinee/results';
import { oneLine, paint } from '../../style.ts';

export const checkedEngines = ['chromium', 'lightweight'];

const ending = (run: ReportedResult | undefined): string =>
  run?.error
    ? `${run.status} (${oneLine(run.error.split('\n', 1)[0] ?? '')})`
    : (run?.status ?? 'not run');

/** Which tests end the same on the lightweight engine as on Chromium. */
export function checkEngines(results: ReportedResult[]): { lines: string[]; isAlike: boolean } {
  const { engines, tests } = sideBySide(results);
  const judged = tests.map(({ label, runs, differs }) => {
    const [real, light] = checkedEngines.map((engine) => runs[engines.indexOf(engine)]);
    // A run that broke or was cancelled has given no verdict.
    const isSame =
      !differs &&
      [real, light].every((run) => run?.status === 'passed' || run?.status === 'failed');
    const line = isSame
      ? `  ${paint('green', '=')} ${oneLine(label)} ${paint('dim', `${real?.status} on both`)}`
      : `  ${paint('red', '≠')} ${oneLine(label)}: ${ending(real)} on chromium, ${ending(light)} on lightweight`;
    return { isSame, line };
  });
  const same = judged.filter(({ isSame }) => isSame).length;
  return {
    lines: [
      '',
      paint(
        'bold',
        `The same verdict on lightweight as on chromium: ${same} of ${counted(tests.length, 'test')}`,
      ),
      ...judged.map(({ line }) => line),
    ],
    isAlike: same === tests.length,
  };
}

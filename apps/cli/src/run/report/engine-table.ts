import { counted, formatDuration } from '@matinee/basics';
import { describePlace, type ReportedResult, sideBySide } from '@matinee/results';
import { oneLine, paint } from '../../style.ts';
import { statusStyles } from './status-styles.ts';

const titleWidth = 52;
const cellWidth = 13;

interface Cell {
  status: keyof typeof statusStyles;
  durationMs?: number;
}

function cellOf(cell: Cell | undefined): string {
  if (!cell) return ' '.repeat(cellWidth);
  const { mark, colour } = statusStyles[cell.status];
  const words = cell.status === 'passed' ? formatDuration(cell.durationMs) : cell.status;
  return `${paint(colour, mark)} ${paint('dim', words.padEnd(cellWidth - 2))}`;
}

function line(title: string, cells: string[]): string {
  const letters = Array.from(title);
  const shown = letters.length > titleWidth ? [...letters.slice(0, titleWidth - 1), '…'] : letters;
  return `  ${shown.join('').padEnd(titleWidth)}  ${cells.join('')}`.trimEnd();
}

/** Tests by engines, with the steps of each test that the engines differ on. */
export function engineTable(results: ReportedResult[]): string[] {
  const { engines, tests } = sideBySide(results);
  if (engines.length < 2) return [];
  const rows = tests.flatMap(({ label, runs, steps, differs }) => [
    line(oneLine(label), runs.map(cellOf)),
    ...(differs || tests.length === 1 ? steps : []).map(({ place, title, results: cells }) =>
      line(`  ${describePlace(place)}: ${oneLine(title)}`, cells.map(cellOf)),
    ),
  ]);
  const differing = tests.filter(({ differs }) => differs).length;
  const heads = engines.map((engine) => paint('bold', engine.padEnd(cellWidth)));
  const conclusion = differing > 0 ? `differ on ${counted(differing, 'test')}` : 'agree';
  return ['', line('', heads), ...rows, '', `The engines ${conclusion}.`];
}

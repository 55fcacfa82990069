import { invalid } from '@matinee/service-kit';
import { maxValues, sizeOf } from '@matinee/steps';
import { decodeText, parseRows } from '@matinee/steps/text';

export type Rows = Record<string, string>[];

const maxCells = 2 * maxValues;
const maxMegabytes = 20;
const tooLarge = `A test's rows can hold at most ${maxCells.toLocaleString('en')} values and ${maxMegabytes} MB. Delete the columns that it doesn't use.`;

/** Reads a CSV file. Each row repeats the names, so the rows can be far larger than the file. */
export function rowsIn(file: Buffer): Rows {
  if (file.length > maxMegabytes * 2 ** 20) throw invalid(tooLarge);
  const rows = parseRows(decodeText(file));
  const { values, characters } = sizeOf(rows);
  if (values - rows.length - 1 > maxCells || characters > maxMegabytes * 2 ** 20)
    throw invalid(tooLarge);
  return rows;
}

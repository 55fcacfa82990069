import { CsvError, parse } from 'csv-parse/browser/esm/sync';
import { variableName } from '../fields.ts';
import { InvalidText } from './invalid-text.ts';
import { isTotalsRow, isUnitsRow } from './summary-rows.ts';
import { refuseCodeFence } from './typos.ts';

const maxRows = 10_000;

interface Line {
  number: number;
  cells: string[];
}

function readLines(text: string): Line[] {
  // A variable's name holds no delimiter, so the first one in the header is the file's.
  const declared = /^sep=(.)\r?\n/i.exec(text)?.[1];
  const delimiter = declared ?? /^[^\r\n]*?([,;\t|])/.exec(text.trimStart())?.[1] ?? ',';
  const lines: Line[] = [];
  try {
    parse(text, {
      delimiter,
      from_line: declared ? 2 : 1,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      skip_records_with_empty_values: true,
      // "a, b" is how people type a list. Quotes keep the spaces around a value.
      trim: true,
      to: maxRows + 2,
      on_record: (cells, { lines: number }) => void lines.push({ number, cells }),
    });
  } catch (error) {
    throw error instanceof CsvError ? InvalidText.at(Number(error.lines), error.message) : error;
  }
  return lines;
}

function checkHeader({ number, cells }: Line): void {
  const seen = new Set<string>();
  for (const name of cells.filter(Boolean)) {
    const problem = variableName.safeParse(name).error?.issues[0]?.message;
    if (problem)
      throw InvalidText.at(
        number,
        `the first row names the variables, and in "${name}" ${problem}`,
      );
    if (seen.has(name)) throw InvalidText.at(number, `two columns are named "${name}"`);
    seen.add(name);
  }
}

function refuseSummaries(rows: Line[]): void {
  const cells = rows.map((row) => row.cells);
  const [first, last] = [rows[0], rows.at(-1)];
  if (last && isTotalsRow(last.cells, cells.slice(0, -1)))
    throw InvalidText.at(
      last.number,
      'this looks like a row of totals, and every row becomes a run. Delete it, or move it up if it is a run',
    );
  if (first && isUnitsRow(first.cells, cells.slice(1)))
    throw InvalidText.at(
      first.number,
      'this looks like a row of units, and every row becomes a run. Delete it, or move it down if it is a run',
    );
}

/** Reads CSV whose first row names the variables, and whose other rows each give one run. */
export function parseRows(
  saved: string,
  { keepsSummaries = false } = {},
): Record<string, string>[] {
  const text = saved.replace(/^\uFEFF/, '');
  // Further down, a fence can be a part of a quoted value.
  refuseCodeFence(text.trimStart().slice(0, 3));
  const [header, ...rows] = readLines(text);
  if (!header || rows.length === 0)
    throw InvalidText.at(1, 'there are no rows: give a row of names, then a row for each run');
  if (rows.length > maxRows) throw InvalidText.at(1, `there can be at most ${maxRows} rows`);
  checkHeader(header);
  if (!keepsSummaries) refuseSummaries(rows);
  const names = header.cells;
  const width = names.findLastIndex(Boolean) + 1;
  return rows.map(({ number, cells }) => {
    const stray = cells.findIndex((cell, column) => cell && !names[column]);
    if (stray >= 0)
      throw InvalidText.at(
        number,
        `column ${stray + 1} has a value, but no name in the first row (line ${header.number}). Delete any title above the names, and put quotes around a value with a comma in it`,
      );
    if (cells.length < width)
      throw InvalidText.at(number, `this row has ${cells.length} of ${width} values`);
    return Object.fromEntries(
      names.flatMap((name, column) => (name ? [[name, cells[column] ?? '']] : [])),
    );
  });
}

// Spreadsheets have rows that describe the data. Each would become a run that tests nothing.

const totalLabel =
  /^((grand|sub)[ -]?)?(totals?|sum|average|totale|totaal|suma|summe|gesamt(summe)?|итого|合计|合計)\s*:?$/iu;
const unit = /^([([].+[)\]]|\p{Sc}|%)$/u;

/** The number in a cell, with a point and with a comma as its decimal mark. */
function readingsOf(cell: string): number[] {
  const bare = cell.replaceAll(/[\s\p{Sc}%']/gu, '');
  if (!/^-?\d[\d.,]*$/.test(bare)) return [NaN, NaN];
  return [bare.replaceAll(',', ''), bare.replaceAll('.', '').replace(',', '.')].map(Number);
}

const isNumber = (cell: string): boolean => readingsOf(cell).some((value) => !Number.isNaN(value));

function isSumOf(cell: string, others: string[]): boolean {
  return readingsOf(cell).some((total, way) => {
    const sum = others.reduce((sofar, other) => sofar + (readingsOf(other || '0')[way] ?? NaN), 0);
    return total !== 0 && Math.abs(sum - total) < 0.006;
  });
}

/** Each cell of a row, with the cells of the other rows in its column. */
const columnsOf = (row: string[], others: string[][]): { cell: string; rest: string[] }[] =>
  row.map((cell, column) => ({ cell, rest: others.map((other) => other[column] ?? '') }));

/** One sign alone, such as a company named Total or a 3 below a 1 and a 2, is ordinary data. */
export function isTotalsRow(row: string[], others: string[][]): boolean {
  const columns = columnsOf(row, others);
  const figures = columns.filter(({ cell }) => !totalLabel.test(cell));
  const hasGap = columns.some(({ cell, rest }) => cell === '' && rest.every(Boolean));
  const addsUp = figures.some(({ cell, rest }) => isSumOf(cell, rest));
  const words = figures.filter(
    ({ cell }) => cell !== '' && !isNumber(cell) && !cell.startsWith('='),
  );
  if (others.length === 0) return false;
  if (figures.length === columns.length)
    return hasGap && addsUp && others.length > 1 && words.length <= 1;
  const isComputed = figures.some(
    ({ cell, rest }) => cell.startsWith('=') || (isNumber(cell) && !rest.some(isNumber)),
  );
  return words.length === 0 && (hasGap || addsUp || isComputed);
}

/** Only units such as `$` or `(kg)`, each above a column of numbers. */
export function isUnitsRow(row: string[], others: string[][]): boolean {
  const columns = columnsOf(row, others);
  return (
    others.length > 0 &&
    columns.some(({ cell }) => cell === '') &&
    columns.every(({ cell, rest }) => cell === '' || (unit.test(cell) && rest.every(isNumber)))
  );
}

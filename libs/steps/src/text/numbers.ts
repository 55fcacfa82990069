// A test's numbers are stored as doubles, which can't hold everything that can be written.

/** A double has no more digits than this, and some programs print them all. */
const maxDigits = 17;

/** The digits without the sign, the exponent, and the zeros that only give their place. */
const digitsOf = (number: string): string =>
  number
    .replace(/e.*/i, '')
    .replaceAll(/\D/g, '')
    .replace(/^0+/, '')
    .replace(/(?<=[1-9])0+$/, '');

/** Whether JSON would carry this number as it is written. `1.50` is 1.5, but `01234` is not 1234. */
export function keepsItsDigits(written: string): boolean {
  const value = Number(written);
  if (!/^-?(0|[1-9]\d*)?(\.\d*)?(e[+-]?\d+)?$/i.test(written) || !Number.isFinite(value))
    return false;
  const digits = digitsOf(written);
  if (digits === digitsOf(String(value))) return true;
  const isPrintedInFull = written.includes('.') && digits.length <= maxDigits;
  return isPrintedInFull && digits === digitsOf(value.toPrecision(digits.length));
}

export const changedNumber = (written: string, value: number): string =>
  `${written.slice(0, 80)} would become ${JSON.stringify(value)}. Put it in quotes to keep it as text, or write ${JSON.stringify(value)}`;

/** The text of valid JSON without its strings, whose digits are safe. */
function outsideStrings(json: string): string {
  return json.replaceAll(/\\./g, '').replaceAll(/"[^"]*"/g, '');
}

/** Says which number in valid JSON would be changed by parsing it, if one would. */
export function changedNumberIn(json: string): string | undefined {
  // A shorter number with no exponent always fits.
  if (!/[\d.]{16}|\d[eE]/.test(json)) return undefined;
  for (const [written] of outsideStrings(json).matchAll(/-?\d[\d.eE+-]*/g))
    if (!keepsItsDigits(written)) return changedNumber(written, Number(written));
  return undefined;
}

/** The most that a test can hold together with its sub-flows. A value is a text, a number, a list or a set of fields. */
export const maxValues = 250_000;

export interface Size {
  values: number;
  characters: number;
}

/** Adds what a value holds to a total. */
export function sizeOf(value: unknown, total: Size = { values: 0, characters: 0 }): Size {
  total.values++;
  if (typeof value === 'string') total.characters += value.length;
  else if (Array.isArray(value)) for (const item of value) sizeOf(item, total);
  else if (value !== null && typeof value === 'object') {
    for (const name of Object.keys(value)) {
      total.characters += name.length;
      sizeOf(Reflect.get(value, name), total);
    }
  }
  return total;
}

const maxCharacters = 10 * 2 ** 20;
export const sizeLimit = `${maxValues.toLocaleString('en')} values and 10 MB of text`;

export const isTooLarge = ({ values, characters }: Size): boolean =>
  values > maxValues || characters > maxCharacters;

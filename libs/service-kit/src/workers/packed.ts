import { deserialize, serialize } from 'node:v8';
import { inTurns } from '../yielding.ts';

/** A value as bytes, which cross to or from a worker at no cost for each thing inside them. */
export type Packed<Value> = Buffer & { packed?: Value };

export const pack = <Value>(value: Value): Packed<Value> => serialize(value);
export const unpack = <Value>(packed: Packed<Value>): Value => deserialize(packed) as Value;

export async function unpackAll<Value>(list: Packed<Value>[]): Promise<Value[]> {
  const values: Value[] = [];
  for await (const packed of inTurns(list)) values.push(unpack(packed));
  return values;
}

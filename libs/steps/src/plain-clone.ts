/** A deep copy of JSON data, in a fraction of the time that `structuredClone` takes. */
export function plainClone<Value>(value: Value): Value {
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(plainClone) as Value;
  const copy = { ...value };
  for (const name in copy) copy[name] = plainClone(copy[name]);
  return copy;
}

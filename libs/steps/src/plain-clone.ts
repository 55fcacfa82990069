/** A deep copy of JSON data, in a fraction of the time that `structuredClone` takes. */
export function plainClone<Value>(value: Value): Value {
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(plainClone) as Value;
  const copy = { ...value };
  for (const name in copy) copy[name] = plainClone(copy[name]);
  return copy;
}

/** A copy of JSON data with each string changed. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, field: string) => string,
): Value {
  return JSON.parse(JSON.stringify(value), (field, inner: unknown) =>
    typeof inner === 'string' ? change(inner, field) : inner,
  ) as Value;
}

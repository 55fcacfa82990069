export interface FieldProps<Value> {
  label: string;
  description?: string;
  error?: string;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

/** A document has no field that is undefined, so that equal ones compare as equal. */
export function withField<Value extends object>(
  object: Value,
  name: string,
  value: unknown,
): Value {
  return Object.fromEntries(
    Object.entries({ ...object, [name]: value }).filter(([, kept]) => kept !== undefined),
  ) as Value;
}

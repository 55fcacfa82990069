import { escapeTemplate } from '@matinee/steps';

/** A copy of JSON data with each string changed. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, field: string) => string,
): Value {
  return JSON.parse(JSON.stringify(value), (field, inner: unknown) =>
    typeof inner === 'string' ? change(inner, field) : inner,
  ) as Value;
}

/** Makes what was read from a page safe in a step, where `{{` would begin a variable. */
export const asTemplates = <Value>(value: Value): Value => mapTexts(value, escapeTemplate);

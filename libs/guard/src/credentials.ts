import { redacted } from './redactor.ts';

const names = '(?:set-)?cookie|(?:proxy-)?authorization';
const headerName = new RegExp(`^(?:${names})$`, 'i');
const headerLine = new RegExp(`^([ \\t]{0,20}(?:${names}): ).+$`, 'gim');

const withoutValue = (entry: unknown): unknown =>
  entry !== null && typeof entry === 'object' ? { ...entry, value: redacted } : entry;

/**
 * A copy of JSON data without the values of cookies and of Cookie, Set-Cookie and Authorization
 * headers, whether they are fields, `{ name, value }` pairs or lines of a log.
 */
export function redactCredentials<Value>(data: Value): Value {
  return JSON.parse(JSON.stringify(data), (field, value: unknown) => {
    if (typeof value === 'string')
      return headerName.test(field) ? redacted : value.replaceAll(headerLine, `$1${redacted}`);
    if (Array.isArray(value) && field === 'cookies') return value.map(withoutValue);
    const isPair =
      value !== null && typeof value === 'object' && 'name' in value && 'value' in value;
    return isPair && typeof value.name === 'string' && headerName.test(value.name)
      ? withoutValue(value)
      : value;
  }) as Value;
}

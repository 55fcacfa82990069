import { redacted } from './redacted.ts';

const names = String.raw`(?:set-)?cookie|(?:proxy-)?authorization|api-?key|[a-z][a-z-]{0,40}-(?:token|secret|password|api-?key|auth)`;
const headerName = new RegExp(`^(?:${names})$`, 'i');
const headerLine = new RegExp(`^([ \\t]{0,20}(?:${names}): ).+$`, 'gim');

const withoutValue = (entry: unknown): unknown =>
  entry !== null && typeof entry === 'object' ? { ...entry, value: redacted } : entry;

/** A shorter value is a setting more often than a key, and would be found by chance. */
const keyLike = /[\w%+/.~-]{12,}/g;

/** The keys in the values of those headers, which a page or a reply can repeat. */
export function credentialsIn(headers: { name: string; value: string }[]): string[] {
  return headers
    .filter(({ name }) => headerName.test(name))
    .flatMap(({ name, value }) => value.split(/^cookie$/i.test(name) ? ';' : '\n'))
    .flatMap(
      (entry) =>
        entry
          .replace(/^ ?[^= ]*[= ](?!=*$)/, '')
          .split(';')[0]
          ?.match(keyLike) ?? [],
    );
}

/**
 * A copy of JSON data without the values of cookies and of Cookie, Set-Cookie and Authorization
 * headers and those such as X-Api-Key, whether they are fields, `{ name, value }` pairs or lines of a log.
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

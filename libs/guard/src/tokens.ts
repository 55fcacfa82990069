import { decoded, redactAddressesIn } from './address-redaction.ts';
import { redacted } from './redacted.ts';

const credentialName =
  /(token|secret|passw(or)?d|passphrase|pwd|(api|access|secret|private)[-_]?key|authorization|credential|jwt|session([-_]?(id|key))?|(?<![a-z])(otp|pin|pass|auth|sid))\]?$/i;
const jwt = /(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*/g;
/** A string of JSON that is known to be well formed, and whether it names a field. */
const jsonString = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:\s*)?/g;
const formPair = /(?<=^|&)([^&=]*)=([^&]+)/g;
const formPart = /(; name="([^"]{1,100})"\r\n\r\n)([^\r]+)/g;
const namedTag =
  /(<(?:input|meta) [^<>]{0,200}?name="([^"<>]{1,100})"[^<>]{0,200}? (?:value|content)=")([^"<>]+)/g;

/** Whether the name of a field or a variable says that it holds a credential. */
export const namesCredential = (name: string): boolean => credentialName.test(name.slice(-100));

export const isJwt = (value: string): boolean => value.search(jwt) === 0;

/** Whether a value is unlike any word, so that it can be hidden wherever it occurs. */
const isKeyLike = (value: string): boolean =>
  /^[\w+/=.~%|-]{8,}$/.test(value) &&
  /[a-z]/i.test(value) &&
  (/\d/.test(value) || (value.length >= 20 && /[a-z][A-Z]/.test(value)));

function isJson(text: string): boolean {
  try {
    return /^\s*[[{"]/.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

/** Changes the values of JSON, a form, or a page's named tags. The names and the rest stay. */
function mapFields(body: string, change: (name: string, value: string) => string): string {
  if (isJson(body)) {
    let field = { name: '', valueAt: -1 };
    return body.replaceAll(jsonString, (whole, text: string, colon = '', at: number) => {
      if (colon === '') return `"${change(field.valueAt === at ? field.name : '', text)}"`;
      field = { name: text, valueAt: at + whole.length };
      return whole;
    });
  }
  if (/^[\w.%[\]-]+=\S*$/.test(body))
    return body.replaceAll(
      formPair,
      (_whole, name: string, value: string) => `${name}=${change(decoded(name), value)}`,
    );
  return body.replaceAll(
    body.startsWith('--') ? formPart : namedTag,
    (_whole, start: string, name: string, value: string) => start + change(name, value),
  );
}

/** A body without the values of fields such as `access_token`. Other values go through `hide`. */
export function redactFields(body: string, hide = (value: string): string => value): string {
  return mapFields(body, (name, value) =>
    value !== '' && namesCredential(name) ? redacted : hide(value),
  ).replaceAll(jwt, redacted);
}

/** A field of JSON, whose quotes a message may have escaped, or a cookie. */
const quotedField =
  /((?<![\w.-])([\w.-]{1,100})(?:\\?" ?: ?\\?"(?:Bearer )?|=))([\w+/.~%|-]{8,}=*)/g;

/** For a message that quotes a part of a body or the cookies. A field's own error, such as "required", stays. */
export const redactQuotedTokens = (message: string): string =>
  message.replaceAll(quotedField, (whole, start: string, name: string, value: string) =>
    namesCredential(name) && !/^([a-z_-]+|REDACTED)\.?$/.test(value) ? start + redacted : whole,
  );

/** The credentials in a body or an address that are worth looking for in other places. */
export function tokensIn(text: string): string[] {
  const found: string[] = [...(text.match(jwt) ?? [])];
  const note = (value: string): void =>
    void found.push(value, decoded(value.replaceAll('+', '%2B').replaceAll('\\/', '/')));
  mapFields(text, (name, value) => {
    if (namesCredential(name)) note(value.replace(/^Bearer /, ''));
    return value;
  });
  redactAddressesIn(text, note);
  return found.filter(isKeyLike);
}

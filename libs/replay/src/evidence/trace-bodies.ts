import { redactAddressesIn, redacted, redactFields, type Redactor } from '@matinee/guard';

/** The first bytes of gzip, zlib, zip and zstd. */
const compressed = /^(1f8b|78(01|5e|9c|da)|504b0304|28b52ffd)/;

const decode = (bytes: Uint8Array, encoding = 'utf8'): string =>
  new TextDecoder(encoding).decode(bytes);

const isText = (text: string): boolean => !text.includes('\0') && !text.includes('\uFFFD');

/** A body as text, if it is text. */
export function textOf(bytes: Uint8Array): string | undefined {
  const text = decode(bytes);
  return isText(text) ? text : undefined;
}

/** What a page sent, or was sent in answer to a call. */
export const redactData = (text: string, redactor: Redactor): string =>
  redactAddressesIn(redactFields(redactor.text(text), redactor.message));

/** A body that isn't UTF-8 can't be changed in place, so one that may hold a secret is left out. */
export function redactBody(bytes: Uint8Array, isSent: boolean, redactor: Redactor): Uint8Array {
  const text = decode(bytes);
  const isCompressed = compressed.test(Buffer.from(bytes.subarray(0, 4)).toString('hex'));
  if (!isText(text) && (isSent || isCompressed)) return Buffer.from(redacted);
  if (!text.includes('\0')) {
    const safe = redactData(text, redactor);
    return safe === text ? bytes : Buffer.from(safe);
  }
  const wide = [decode(bytes, 'utf-16le'), decode(bytes, 'utf-16be')];
  const holdsSecret =
    redactor.text(text) !== text || wide.some((each) => redactFields(redactor.text(each)) !== each);
  return holdsSecret ? Buffer.from(redacted) : bytes;
}

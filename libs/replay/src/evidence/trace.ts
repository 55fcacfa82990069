import { promisify } from 'node:util';
import { redactCredentials, redacted, type Redactor } from '@matinee/guard';

/** What a context starts with: a saved sign-in, and passwords. The viewer needs none of it. */
const privateOptions = new Set(['storageState', 'httpCredentials', 'clientCertificates', 'proxy']);

/** Names are redacted too, since a page can make a secret the name of an attribute. */
function redactEvent(line: string, redactor: Redactor): string {
  const event: unknown = JSON.parse(line, (field, value: unknown) => {
    if (privateOptions.has(field) && typeof value === 'object') return undefined;
    if (typeof value === 'string') return ownFields.has(field) ? value : redactor.text(value);
    if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
    const rename = (name: string): string => (/^\w{1,12}$/.test(name) ? name : redactor.text(name));
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [rename(name), inner]));
  });
  return JSON.stringify(redactCredentials(event));
}

/** Ids that tie a trace together. A short secret could match a part of one by chance. */
const ownFields = new Set([
  'callId',
  'parentId',
  'pageId',
  'frameId',
  'pageref',
  '_frameref',
  'sha1',
  '_sha1',
  '_file',
  'snapshotName',
]);

function redactEntry(name: string, bytes: Uint8Array, redactor: Redactor): Uint8Array {
  const text = new TextDecoder().decode(bytes);
  const safe = /^[^/]*\.(trace|network)$/.test(name)
    ? text.replaceAll(/[^\n]+/g, (line) => redactEvent(line, redactor))
    : redactor.text(text);
  if (safe === text) return bytes;
  // A binary body can't be changed in place, so one that holds a secret is left out.
  return Buffer.from(text.includes('\0') && text.includes('\uFFFD') ? redacted : safe);
}

/** A copy of a Playwright trace with no secret, cookie or Authorization value in any of its files. */
export async function redactTrace(trace: Buffer, redactor: Redactor): Promise<Buffer> {
  const { unzipSync, zip } = await import('fflate');
  const entries = Object.entries(unzipSync(trace)).map(
    ([name, bytes]) => [name, redactEntry(name, bytes, redactor)] as const,
  );
  return Buffer.from(
    await promisify<Record<string, Uint8Array>, Uint8Array>(zip)(Object.fromEntries(entries)),
  );
}

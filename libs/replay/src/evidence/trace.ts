import { promisify } from 'node:util';
import { credentialsIn, redactCredentials, redacted, type Redactor } from '@matinee/guard';

/** What a context starts with: a saved sign-in, and passwords. The viewer needs none of it. */
const privateOptions = new Set(['storageState', 'httpCredentials', 'clientCertificates', 'proxy']);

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
]);

type Hider = Pick<Redactor, 'text' | 'pieces'>;
type Message = { headers?: Parameters<typeof credentialsIn>[0] };

/** Also hides the cookies and tokens of the trace's own requests, wherever the app repeats them. */
function withCredentials(redactor: Redactor, files: [string, Uint8Array][]): Hider {
  const values = files
    .filter(([name]) => /^[^/]*\.network$/.test(name))
    .flatMap(([, bytes]) => new TextDecoder().decode(bytes).match(/[^\n]+/g) ?? [])
    .map((line) => (JSON.parse(line) as { snapshot?: Record<string, Message> }).snapshot)
    .flatMap((exchange) => [exchange?.request, exchange?.response])
    .flatMap((message) => credentialsIn(message?.headers ?? []));
  if (values.length === 0) return redactor;
  // One pattern for all, as a site can set hundreds.
  const longestFirst = [...new Set(values)].toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.join('|').replaceAll(/[+.]/g, '\\$&'), 'g');
  return {
    text: (text) => redactor.text(text).replaceAll(pattern, redacted),
    pieces: (pieces) => redactor.pieces(pieces),
  };
}

/** In a snapshot, an element is `[tag, attributes, ...children]`, and text is a string. */
function* textNodesIn(
  node: unknown,
): Generator<{ parent: unknown[]; index: number; text: string }> {
  if (!Array.isArray(node)) return;
  for (const [index, child] of node.entries()) {
    if (typeof child !== 'string') yield* textNodesIn(child);
    else if (index > 0) yield { parent: node, index, text: child };
  }
}

/** A page can spread a secret over several elements. */
function redactAcrossNodes(html: unknown, redactor: Hider): void {
  const nodes = [...textNodesIn(html)];
  const texts = redactor.pieces(nodes.map(({ text }) => text));
  for (const [place, { parent, index }] of nodes.entries()) parent[index] = texts[place];
}

function redactEvent(line: string, redactor: Hider): string {
  // A page can make a secret the name of an attribute. The trace's own names are short words.
  const rename = (name: string): string => (/^\w{1,12}$/.test(name) ? name : redactor.text(name));
  const event: unknown = JSON.parse(line, (field, value: unknown) => {
    if (typeof value === 'string') return ownFields.has(field) ? value : redactor.text(value);
    if (privateOptions.has(field)) return undefined;
    if (field === 'html') redactAcrossNodes(value, redactor);
    if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [rename(name), inner]));
  });
  return JSON.stringify(redactCredentials(event));
}

function redactEntry(name: string, bytes: Uint8Array, redactor: Hider): Uint8Array {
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
  const files = Object.entries(unzipSync(trace));
  const hider = withCredentials(redactor, files);
  const entries = files.map(([name, bytes]) => [name, redactEntry(name, bytes, hider)] as const);
  return Buffer.from(
    await promisify<Record<string, Uint8Array>, Uint8Array>(zip)(Object.fromEntries(entries)),
  );
}

import { basename, extname } from 'node:path/posix';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  credentialsIn,
  namesCredential,
  redactAddressesIn,
  redactCredentials,
  redacted,
  type Redactor,
  tokensIn,
} from '@matinee/guard';
import { redactBody, redactData, textOf } from './trace-bodies.ts';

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

/** What a page said or a field held, as against the trace's own words and the page's markup. */
const messageFields = new Set(['text', 'preview', 'message', 'stack', '__playwright_value_']);

type Pair = { name: string; value: string };
type Body = { text?: string; params?: Pair[]; _sha1?: string; _file?: string };
type Hide = (text: string) => string;
type Files = Map<string, Uint8Array>;

/** The parts of a HAR entry that matter here. */
interface Exchange {
  request?: { url?: string; headers?: Pair[]; queryString?: Pair[]; postData?: Body };
  response?: { headers?: Pair[]; content?: Body };
}

const isLog = (name: string): boolean => /^[^/]*\.(trace|network)$/.test(name);
const isEventList = (name: string): boolean => isLog(name) || name.endsWith('.jsonl');
const linesOf = (bytes: Uint8Array): string[] =>
  new TextDecoder().decode(bytes).match(/[^\n]+/g) ?? [];
const fileOf = (body: Body | undefined): string =>
  `resources/${basename(body?._sha1 ?? body?._file ?? '')}`;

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
function redactAcrossNodes(html: unknown, redactor: Redactor): void {
  const nodes = [...textNodesIn(html)];
  const texts = redactor.pieces(nodes.map(({ text }) => text));
  for (const [place, { parent, index }] of nodes.entries()) parent[index] = texts[place];
}

class TraceRedaction {
  private readonly sent = new Set<string>();
  /** Bodies that hold one key of a secret, and the replies to them. */
  private readonly echoed = new Set<string>();
  /** A body's name is its hash, against which a guess could be tried. */
  private readonly renamed = new Map<string, string>();
  private workedSince = performance.now();

  constructor(
    private readonly files: Files,
    private readonly redactor: Redactor,
    private readonly hideEcho: Hide,
  ) {}

  async run(): Promise<Record<string, Uint8Array>> {
    const entries = [...this.files];
    for (const [name, bytes] of entries) {
      if (isLog(name) && name.endsWith('.network'))
        for (const line of linesOf(bytes))
          this.study((JSON.parse(line) as { snapshot?: Exchange }).snapshot ?? {});
      else if (!isLog(name) && !/\.(m?js|css)$/.test(name))
        this.learn(tokensIn(textOf(bytes) ?? ''));
      await this.takeTurns();
    }
    const safe: Record<string, Uint8Array> = {};
    for (const [name, bytes] of entries.filter(([each]) => !isEventList(each))) {
      const body = this.echoed.has(name)
        ? Buffer.from(redacted)
        : redactBody(bytes, this.sent.has(name), this.redactor);
      safe[body === bytes ? name : this.rename(name)] = body;
      await this.takeTurns();
    }
    for (const [name, bytes] of entries.filter(([each]) => isEventList(each))) {
      const lines = [];
      for (const line of linesOf(bytes)) {
        lines.push(this.redactEvent(line));
        await this.takeTurns();
      }
      safe[name] = Buffer.from(`${lines.join('\n')}\n`);
    }
    return safe;
  }

  /** Other runs share the event loop. */
  private async takeTurns(): Promise<void> {
    if (performance.now() - this.workedSince < 20) return;
    await setImmediate();
    this.workedSince = performance.now();
  }

  private learn(tokens: string[]): void {
    for (const token of tokens) this.redactor.addToken(token);
  }

  private rename(name: string): string {
    if (!name.startsWith('resources/')) return name;
    const fresh = `redacted-${this.renamed.size}${extname(name)}`;
    this.renamed.set(basename(name), fresh);
    return `resources/${fresh}`;
  }

  /** Cookies and tokens are hidden wherever the app repeats them. */
  private study({ request = {}, response = {} }: Exchange): void {
    const { url = '', headers = [], postData } = request;
    this.learn([...credentialsIn([...headers, ...(response.headers ?? [])]), ...tokensIn(url)]);
    const file = fileOf(postData);
    const body = postData?.text || textOf(this.files.get(file) ?? new Uint8Array()) || '';
    this.sent.add(file);
    const parts = [url, body, ...headers.map(({ value }) => value)];
    if (parts.some((part) => this.hideEcho(part) !== part))
      this.echoed.add(file).add(fileOf(response.content));
  }

  private redactText(field: string, text: string): string {
    if (ownFields.has(field))
      return text.replace(/[^/]+$/, (name) => this.renamed.get(name) ?? name);
    if (field === 'data') return redactData(this.hideEcho(text), this.redactor);
    if (messageFields.has(field)) return this.redactor.message(this.hideEcho(text));
    // One key alone is also the name of a tag.
    return redactAddressesIn(this.redactor.text(text.length > 3 ? this.hideEcho(text) : text));
  }

  /** Its strings have been redacted. What follows takes out the copies that the trace keeps of them. */
  private redactObject(object: Record<string, unknown>): Record<string, unknown> {
    const own = { ...object };
    const isHidden = (text: unknown): boolean =>
      typeof text === 'string' && text.includes(redacted);
    if (own.type === 'console' && isHidden(own.text)) own.args = [];
    if (isHidden(own.stack) && 'message' in own) own.message = String(own.stack).split('\n', 1)[0];
    const { __playwright_value_: typed } = own;
    if (own.type === 'password' || (typeof typed === 'string' && this.redactor.isStart(typed)))
      for (const name of ['value', '__playwright_value_']) if (own[name]) own[name] = redacted;
    if (typeof own.name === 'string' && own.value && namesCredential(own.name))
      own.value = redacted;
    if (Array.isArray(own.queryString) && typeof own.url === 'string')
      own.queryString = Array.from(URL.parse(own.url)?.searchParams ?? [], ([name, value]) => ({
        name,
        value,
      }));
    // A page can make a secret the name of an attribute. The trace's own names are short words.
    const rename = (name: string): string =>
      /^\w{1,12}$/.test(name) ? name : this.redactor.text(name);
    return Object.fromEntries(Object.entries(own).map(([name, inner]) => [rename(name), inner]));
  }

  private redactEvent(line: string): string {
    const event: unknown = JSON.parse(line, (field, value: unknown) => {
      if (typeof value === 'string') return this.redactText(field, value);
      if (privateOptions.has(field)) return undefined;
      if (field === 'html') redactAcrossNodes(value, this.redactor);
      if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
      if (field === 'postData') {
        const body = value as Body;
        return { ...body, text: body.text && redactData(body.text, this.redactor), params: [] };
      }
      return this.redactObject(value as Record<string, unknown>);
    });
    return JSON.stringify(redactCredentials(event));
  }
}

/** A copy of a Playwright trace with no secret, cookie or token in any of its files. */
export async function redactTrace(
  trace: Buffer,
  redactor: Redactor,
  hideEcho: Hide = (text) => text,
): Promise<Buffer> {
  const { unzipSync, zip } = await import('fflate');
  const files = new Map(Object.entries(unzipSync(trace)));
  const safe = await new TraceRedaction(files, redactor.copy(), hideEcho).run();
  return Buffer.from(await promisify<Record<string, Uint8Array>, Uint8Array>(zip)(safe));
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import { PassThrough, Readable } from 'node:stream';
import contentDisposition from 'content-disposition';
import { causeOf, ignore } from '../../../base/errors.ts';
import { type Answer, headersOf, respond } from '../../../network/core/http.ts';
import { answerFor } from '../../../network/rules/proxy-adapter.ts';
import { OpenExchange } from '../../../web/exchange.ts';
import { copyOf, decoded } from './bodies.ts';
import type { DocumentResponse } from './document-requests.ts';
import { allowAgent, injectAgent } from './injection.ts';
import type { InterceptingProxy } from './intercepting-proxy.ts';

/** Of a body that no step asks for. Evidence shows only the start of a failed call's. */
const smallBytes = 64_000;
const maxSentBytes = 10_000_000;
const shownTypes =
  /^(text\/(?!csv|tab-sep|calendar|vcard)|image\/|video\/|audio\/|application\/(\S+\+)?(json|xml|javascript)\b|$)/i;
const types: Record<string, string> = {
  iframe: 'document',
  frame: 'document',
  style: 'stylesheet',
  empty: 'fetch',
};

/** Browsers name the purpose of a request only to secure origins. */
function resourceTypeOf({ method, headers }: IncomingMessage, { pathname }: URL): string {
  const isBeacon =
    method === 'POST' &&
    !headers['upgrade-insecure-requests'] &&
    (headers['sec-fetch-mode'] === 'no-cors' || headers['cache-control'] === 'max-age=0');
  if (isBeacon) return 'ping';
  const purpose = headers['sec-fetch-dest'];
  if (typeof purpose === 'string') return types[purpose] ?? purpose;
  if (headers['upgrade-insecure-requests']) return 'document';
  if (headers.accept?.startsWith('image/')) return 'image';
  if (headers.accept?.startsWith('text/css')) return 'stylesheet';
  return /\.m?js$/.test(pathname)
    ? 'script'
    : /\.(woff2?|[ot]tf)$/.test(pathname)
      ? 'font'
      : 'fetch';
}

function filenameOf(header: string | undefined, { pathname }: URL): string {
  const last = pathname.split('/').at(-1) || 'download';
  try {
    return (
      contentDisposition.parse(header ?? 'inline').parameters.filename ?? decodeURIComponent(last)
    );
  } catch {
    return /filename="?([^";]+)/i.exec(header ?? '')?.[1] ?? last;
  }
}

/** One request on its way through the proxy. */
export class ProxiedRequest extends OpenExchange {
  private readonly isDocument: boolean;
  private readonly gone = new AbortController();
  /** The request's body, held back while a rule delays it. */
  private readonly upload = new PassThrough({ highWaterMark: maxSentBytes });
  /** Resolves once the body is known, or is too large to keep. */
  private readonly uploaded: Promise<unknown>;
  private endDocument: (response: Omit<DocumentResponse, 'url'>) => void = ignore;

  constructor(
    private readonly proxy: InterceptingProxy,
    private readonly url: URL,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    let sent: Buffer | undefined;
    const { cookie: _cookie, ...headers } = headersOf(request);
    super({
      method: request.method ?? 'GET',
      url: url.href,
      resourceType: resourceTypeOf(request, url),
      headers,
      body: () => (sent?.length ? sent.toString() : undefined),
    });
    this.uploaded = copyOf(request, maxSentBytes).then((body) => (sent = body), ignore);
    request.pipe(this.upload);
    this.isDocument = this.exchange.resourceType === 'document';
  }

  async handle(): Promise<void> {
    const { proxy, exchange, response } = this;
    // A browser asks for its icon by itself, and other engines don't report that.
    if (this.url.pathname !== '/favicon.ico' || this.isDocument) proxy.exchanges.emit(exchange);
    if (this.isDocument) this.endDocument = proxy.documents.begin(exchange);
    const giveUp = (): void => this.gone.abort();
    response.once('close', giveUp);
    try {
      const answer = await this.obtain();
      response.off('close', giveUp);
      this.deliver(answer);
    } catch (error) {
      this.fail(
        this.gone.signal.aborted
          ? 'the browser gave it up'
          : proxy.http.proxies.explain(error, exchange.url),
      );
    }
  }

  private async obtain(): Promise<Answer> {
    const { method, url, headers, resourceType } = this.exchange;
    const head = { method, url, headers: headersOf(this.request) };
    const action = await this.proxy.rules.apply(head, {
      signal: this.gone.signal,
      details: async () => ({ headers, resourceType, ...(await this.bodyToHold()) }),
    });
    if (action.kind === 'block' && action.isSilent && this.isDocument)
      return { status: 204, headers: {}, body: Readable.from([]) };
    if (action.kind === 'respond') this.upload.resume();
    const answer = await answerFor(action, head, (to, given) => this.send(to, { ...given }));
    if (!answer) throw new Error('a network rule blocks it (ERR_BLOCKED_BY_CLIENT)');
    return answer;
  }

  private async bodyToHold(): Promise<{ body?: string }> {
    if (!this.proxy.rules.holder) return {};
    await this.uploaded;
    return { body: this.exchange.body() };
  }

  private send(url: URL, headers: Record<string, string>): Promise<Answer> {
    if (this.isDocument) {
      // The agent goes into the text, and into the policy that comes with it.
      headers['accept-encoding'] = 'identity';
      delete headers['if-none-match'];
      delete headers['if-modified-since'];
    } else if (headers['accept-encoding'])
      headers['accept-encoding'] = headers['accept-encoding'].replace(/, *zstd/, '');
    const options = { method: this.exchange.method, headers, signal: this.gone.signal };
    return this.proxy.http.send(url, options, this.upload);
  }

  private deliver(answer: Answer): void {
    const { proxy, url, response, isDocument } = this;
    const { status, body } = answer;
    const headers = { ...answer.headers };
    const { location, 'content-type': type = '', 'content-disposition': disposition } = headers;
    const cookies = headers['set-cookie']?.split('\n') ?? [];
    const isRedirect = status >= 300 && status < 400 && location !== undefined;
    const isEmpty = status === 204 || status === 205;
    const isDownload =
      isDocument &&
      status < 300 &&
      !isEmpty &&
      (/^\s*attachment/i.test(disposition ?? '') || !shownTypes.test(type));
    const isWanted =
      isDownload || (proxy.wantedBodies?.some((part) => url.href.includes(part)) ?? false);
    const copy = copyOf(body, isWanted ? undefined : smallBytes);
    const read = (): Promise<Buffer> => decoded(answer.headers, copy);
    this.reply({ status, headers: answer.headers, body: read });
    body.on('end', () => this.end());
    let isCancelled = false;
    response.once('close', () => (isCancelled = true));
    body.on('close', () => this.end('the answer was cut short', isCancelled));
    body.on('error', ignore);
    proxy.remember(url, isDocument, cookies);
    this.endDocument({ status, location: isRedirect ? location : undefined, isDownload, isEmpty });

    if (isDownload) {
      response.writeHead(204, { 'set-cookie': cookies }).end();
      const finished = copy.then(ignore, causeOf);
      return proxy.downloads.emit({
        filename: filenameOf(disposition, url),
        finished,
        async *read() {
          yield await read();
        },
      });
    }
    const isPage =
      isDocument &&
      !isRedirect &&
      !isEmpty &&
      /^text\/html(?!.*utf-16)/i.test(type) &&
      !headers['content-encoding'];
    if (isPage) {
      delete headers['content-length'];
      for (const name of ['content-security-policy', 'content-security-policy-report-only'])
        if (headers[name]) headers[name] = allowAgent(headers[name], url.origin);
    }
    // HTTP/3 would go round the proxy.
    delete headers['alt-svc'];
    const transforms = isPage ? [injectAgent(url.origin)] : [];
    respond(response, { status, headers, body }, ...transforms).catch(() => response.destroy());
  }

  private fail(failure: string): void {
    this.end(failure, this.gone.signal.aborted);
    this.endDocument(this.gone.signal.aborted ? { isEmpty: false } : { failure });
    this.upload.resume();
    // A browser would send the request again if the connection merely closed.
    if (this.isDocument || this.response.headersSent) this.response.destroy();
    else
      this.response
        .writeHead(307, { location: 'matinee-failed:', 'cache-control': 'no-store' })
        .end();
  }
}

import type {
  IncomingHttpHeaders,
  IncomingMessage,
  OutgoingHttpHeaders,
  ServerResponse,
} from 'node:http';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange, Reply } from '@matinee/replay';
import contentDisposition from 'content-disposition';
import { causeOf, ignore } from '../../../base/errors.ts';
import { headersForMock } from '../../../network/rules/mock-headers.ts';
import { stubHeaders } from '../../../network/rules/network-rules.ts';
import { copyOf, decoded } from './bodies.ts';
import type { DocumentResponse } from './document-requests.ts';
import { headersOf } from './http-client.ts';
import { allowAgent, injectAgent } from './injection.ts';
import type { InterceptingProxy } from './intercepting-proxy.ts';

interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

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

/** One request on its way through the tap. */
export class ProxiedRequest {
  private readonly exchange: Exchange;
  private readonly isDocument: boolean;
  private readonly gone = new AbortController();
  /** The request's body, held back while a rule delays it. */
  private readonly upload = new PassThrough();
  private onReply: (reply?: Reply) => void = ignore;
  private onEnd: (end: Awaited<Exchange['finished']>) => void = ignore;
  private land: (response: Omit<DocumentResponse, 'url'>) => void = ignore;

  constructor(
    private readonly proxy: InterceptingProxy,
    private readonly url: URL,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    let sent: Buffer | undefined;
    copyOf(request, maxSentBytes).then((body) => (sent = body), ignore);
    request.pipe(this.upload);
    this.exchange = {
      method: request.method ?? 'GET',
      url: url.href,
      resourceType: resourceTypeOf(request, url),
      startedAt: Date.now(),
      headers: headersOf(request),
      body: () => (sent?.length ? sent.toString() : undefined),
      reply: new Promise((resolve) => (this.onReply = resolve)),
      finished: new Promise((resolve) => (this.onEnd = resolve)),
    };
    delete this.exchange.headers.cookie;
    this.isDocument = this.exchange.resourceType === 'document';
  }

  async carry(): Promise<void> {
    const { proxy, exchange, response } = this;
    // A browser asks for its icon by itself, and other engines don't report that.
    if (this.url.pathname !== '/favicon.ico' || this.isDocument) proxy.exchanges.emit(exchange);
    if (this.isDocument) this.land = proxy.documents.begin(exchange);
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
    const { method, url } = this.exchange;
    for (const rule of this.proxy.rules) {
      if (!(await this.proxy.patterns.applies(rule, method, url))) continue;
      this.proxy.ruleUses.emit(rule);
      await this.proxy.checkRule?.(rule, { ...this.exchange, body: undefined });
      if (rule.action === 'block')
        throw new Error('a network rule blocks it (ERR_BLOCKED_BY_CLIENT)');
      if (rule.action === 'delay') await sleep(rule.delayMs, undefined, this.gone);
      else if (rule.action === 'mock')
        return this.readable(await this.ask(new URL(rule.redirectUrl)));
      else {
        const headers = Object.entries(stubHeaders(rule)).map(([name, value]) => [
          name.toLowerCase(),
          value,
        ]);
        this.upload.resume();
        return this.readable({
          status: rule.status ?? 200,
          headers: Object.fromEntries(headers) as IncomingHttpHeaders,
          body: Readable.from([Buffer.from(rule.body ?? '')]),
        });
      }
    }
    return this.ask(this.url);
  }

  /** A page can read what a rule answers with, whichever origin it asked. */
  private readable(answer: Answer): Answer {
    const { origin } = this.request.headers;
    const cors = {
      'access-control-allow-origin': origin,
      'access-control-allow-credentials': 'true',
    };
    return origin ? { ...answer, headers: { ...cors, ...answer.headers } } : answer;
  }

  private ask(url: URL): Promise<Answer> {
    const { method, headers: given } = this.request;
    const headers: OutgoingHttpHeaders = { ...headersForMock(given, this.url, url) };
    delete headers['proxy-connection'];
    if (this.isDocument) {
      // The agent goes into the text, and into the policy that comes with it.
      headers['accept-encoding'] = 'identity';
      delete headers['if-none-match'];
      delete headers['if-modified-since'];
    } else if (given['accept-encoding'])
      headers['accept-encoding'] = given['accept-encoding'].replace(/, *zstd/, '');
    return new Promise((resolve, reject) => {
      const sent = this.proxy.http.request(url, { method, headers, signal: this.gone.signal });
      sent.on('response', (body) =>
        resolve({ status: body.statusCode ?? 502, headers: body.headers, body }),
      );
      this.upload.pipe(sent.on('error', reject));
    });
  }

  private deliver(answer: Answer): void {
    const { proxy, url, response, isDocument } = this;
    const { status, body } = answer;
    const headers: OutgoingHttpHeaders = { ...answer.headers };
    const {
      location,
      'content-type': type = '',
      'content-disposition': disposition,
    } = answer.headers;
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
    const read = (): Promise<Buffer> => decoded(answer, copy);
    this.onReply({ status, headers: headersOf(answer), body: read });
    body.on('end', () => this.onEnd({ at: Date.now() }));
    let isCancelled = false;
    response.once('close', () => (isCancelled = true));
    body.on('close', () =>
      this.onEnd({ at: Date.now(), failure: 'the answer was cut short', isCancelled }),
    );
    body.on('error', ignore);
    proxy.remember(url, isDocument, answer.headers['set-cookie']);
    this.land({ status, location: isRedirect ? location : undefined, isDownload, isEmpty });

    response.sendDate = false;
    if (isDownload) {
      response.writeHead(204, { 'set-cookie': headers['set-cookie'] ?? [] }).end();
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
        if (headers[name]) headers[name] = allowAgent(String(headers[name]), url.origin);
    }
    // HTTP/3 would go round the proxy.
    delete headers['alt-svc'];
    response.writeHead(status, headers).flushHeaders();
    pipeline([body, ...(isPage ? [injectAgent(url.origin)] : []), response], ignore);
  }

  private fail(failure: string): void {
    this.onReply();
    this.onEnd({ at: Date.now(), failure, isCancelled: this.gone.signal.aborted });
    this.land(this.gone.signal.aborted ? { isEmpty: false } : { failure });
    this.upload.resume();
    // A browser would send the request again if the connection merely closed.
    if (this.isDocument || this.response.headersSent) this.response.destroy();
    else
      this.response
        .writeHead(307, { location: 'matinee-failed:', 'cache-control': 'no-store' })
        .end();
  }
}

import { readFile } from 'node:fs/promises';
import type { BrowserContext, Frame, Page, Request } from '@playwright/test';
import { typeOf } from '../../drivers/src/backends/playwright/resource-type.ts';
import { isCancellation } from '../../drivers/src/base/errors.ts';
import type { Download, Exchange, SocketEvent } from '../../replay/src/driver/facets.ts';
import type { PageWork } from '../../replay/src/driver/work.ts';
import { inFrame, unlessGone } from './in-page.ts';
import { trackWork } from './page/programs.ts';
import { fitsPattern } from './patterns.ts';
import type { Driver } from './stand-ins/replayer.ts';

/** Tells Matinee's rules what Playwright's pages have under way. */
export class Watcher {
  /** The tab that steps go to. */
  page?: Page;
  /** Steps have looked in these frames. Any other, such as an advert's, goes on regardless. */
  readonly frames = new Set<Frame>();
  /** After a navigation that was answered with no content, Playwright's own checks wait for good. */
  readonly stranded = new WeakSet<Frame>();
  onStranded?: () => void;
  private readonly endings = new WeakMap<Request, () => void>();
  private readonly leaving = new Map<Frame, Request>();
  private readonly ruled = new WeakSet<Exchange>();
  private onRequest?: (exchange: Exchange) => void;
  private onSocket?: (event: SocketEvent) => void;
  private onDownload?: (download: Download) => void;
  private answers = 0;

  readonly tabs = { list: () => this.page?.context().pages() ?? [] };
  readonly downloads: Driver['downloads'] = { onDownload: (to) => void (this.onDownload = to) };
  readonly network: Omit<NonNullable<Driver['network']>, 'send'> = {
    onRequest: (to) => void (this.onRequest = to),
    onSocket: (to) => void (this.onSocket = to),
    matches: (pattern, url) => Promise.resolve(fitsPattern(pattern, url)),
    isRuled: (exchange) => Promise.resolve(this.ruled.has(exchange)),
    keepBodies() {},
  };

  readonly work = {
    pending: async (giveUp: string[] = []): Promise<PageWork> => {
      const answers = await this.inFrames((frame) =>
        inFrame(frame, (tools, _, ids) => tools.ask({ giveUp: ids }), giveUp),
      );
      if (answers[0]) this.answers += 1;
      const isAway = answers.length > 0 && !answers[0];
      return {
        documentAgeMs: answers[0]?.documentAgeMs,
        leaving: isAway ? `the page has not responded since look ${this.answers}` : undefined,
        pending: answers.flatMap((answer) => answer?.pending ?? []),
        writes: answers.flatMap((answer) => answer?.writes ?? []),
        background: answers.flatMap((answer) => answer?.background ?? []),
      };
    },
  };

  readonly drawn = async (): Promise<void> => {
    await this.inFrames((frame) => inFrame(frame, (tools) => tools.drawn()));
  };

  /** The address that the tab, or with `inFrames` one of its frames, is on its way to. */
  destination(page: Page, inFrames: boolean): string | undefined {
    const frames = inFrames ? this.framesOf(page) : [page.mainFrame()];
    return frames.map((frame) => this.leaving.get(frame)?.url()).find(Boolean);
  }

  async watch(context: BrowserContext): Promise<void> {
    context.on('request', (request) => this.onRequest?.(this.exchangeOf(request)));
    const end = (request: Request): void => this.endings.get(request)?.();
    context.on('requestfinished', end).on('requestfailed', end);
    context.on('page', (page) => this.watchPage(page));
    for (const page of context.pages()) this.watchPage(page);
    await context.addInitScript(trackWork);
  }

  private framesOf(page: Page): Frame[] {
    return page.frames().filter((frame) => frame === page.mainFrame() || this.frames.has(frame));
  }

  private inFrames<Value>(call: (frame: Frame) => Promise<Value>): Promise<(Value | undefined)[]> {
    const frames = !this.page || this.page.isClosed() ? [] : this.framesOf(this.page);
    return Promise.all(frames.map((frame) => unlessGone(call(frame), 2000)));
  }

  private watchPage(page: Page): void {
    page.on('download', (download) =>
      this.onDownload?.({
        filename: download.suggestedFilename(),
        finished: download.failure().then((failure) => failure ?? undefined, String),
        async *read() {
          yield await readFile(await download.path());
        },
      } as Download),
    );
    page.on('websocket', (socket) => {
      const url = socket.url();
      const tell = (kind: 'sent' | 'received') => (frame: { payload: string | Buffer }) =>
        this.onSocket?.({ kind, url, text: String(frame.payload) } as SocketEvent);
      this.onSocket?.({ kind: 'opened', url } as SocketEvent);
      socket.on('framesent', tell('sent')).on('framereceived', tell('received'));
    });
  }

  private exchangeOf(request: Request): Exchange {
    const response = request.response().catch(() => null);
    const ended = new Promise<void>((end) => this.endings.set(request, end));
    const exchange: Exchange = {
      method: request.method(),
      url: request.url(),
      resourceType: typeOf(request),
      byServiceWorker: request.serviceWorker() !== null,
      startedAt: Date.now(),
      headers: request.headers(),
      body: () => request.postData() ?? undefined,
      reply: response.then(async (reply) => {
        if (!reply) return undefined;
        // What a route has answered came from no server.
        const mayBeRuled = reply.status() >= 400 && !reply.fromServiceWorker();
        if (mayBeRuled && (await unlessGone(reply.serverAddr())) === null) this.ruled.add(exchange);
        return { status: reply.status(), headers: reply.headers(), body: () => reply.body() };
      }),
      finished: response.then(async (reply) => {
        await Promise.allSettled([exchange.reply, reply && ended]);
        const failure = request.failure()?.errorText;
        if (failure && /BLOCKED_BY_CLIENT/i.test(failure)) this.ruled.add(exchange);
        const isCancelled = failure ? isCancellation(failure) : !reply;
        return { at: Date.now(), failure, isCancelled };
      }),
    };
    try {
      const frame = request.frame();
      if (request.isNavigationRequest()) this.leaving.set(frame, request);
      void response.then((reply) => {
        if (this.leaving.get(frame) !== request) return;
        this.leaving.delete(frame);
        if (reply?.status() === 204 || reply?.status() === 205) {
          this.stranded.add(frame);
          if (frame === this.page?.mainFrame()) this.onStranded?.();
        } else if (reply) this.stranded.delete(frame);
      });
    } catch {
      // A service worker's request, or a new tab's first, has no frame.
    }
    return exchange;
  }
}

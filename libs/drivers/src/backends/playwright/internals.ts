// Playwright keeps an isolated world in every frame of every engine, but has no public way into it.
// Its server runs in this process, so these reach it there. They hold for the pinned version.
import type {
  Browser,
  BrowserContext,
  CDPSession,
  ConsoleMessage,
  Frame,
  Page,
  Request,
} from 'playwright-core';

interface Handle {
  dispose: () => void;
}

/** One world of one document. */
export interface Realm {
  frame: InnerFrame;
  /** Needs none of the page's built-ins and no `eval`. */
  rawEvaluateJSON: (expression: string) => Promise<unknown>;
  rawEvaluateHandle: (expression: string) => Promise<Handle>;
}

export interface InnerFrame {
  _id: string;
  context: (world: 'main' | 'utility') => Promise<Realm>;
  pendingDocument: () => { request?: { url: () => string } } | undefined;
  parentFrame: () => InnerFrame | null;
  _isDetached: () => boolean;
}

export interface BidiSession {
  sessionId: string;
  send: <Result>(method: string, params: object) => Promise<Result>;
  prependListener: BidiSession['on'];
  on: <Event>(name: string, listener: (event: Event) => void) => void;
}

interface InnerPage {
  keyboard: {
    _pressedKeys: Set<string>;
    _keyDescriptionForString: (key: string) => { code: string; keyCodeWithoutLocation: number };
  };
  mouse: { _buttons: Set<string> };
  delegate: {
    getContentFrame: (iframe: Handle) => Promise<InnerFrame | null>;
    /** These two are there over BiDi. */
    _session: BidiSession;
    _networkManager: { _requests: Map<string, { request: object }> };
  };
}

/** What writes a context's trace. */
export interface TraceWriter {
  _appendTraceEvent: (event: { type: string; method?: string }) => void;
  _appendResource: (file: string, content: Buffer) => void;
  onContentBlobAppend: (name: string, text: string) => string;
  _harTracer: { _shouldIncludeEntryWithUrl: (url: string) => boolean };
}

interface InnerContext {
  on: (name: 'console', listener: (message: ConsoleMessage) => void) => void;
  tracing: TraceWriter;
}

/** The pipe to a Chromium that was launched. */
export interface Pipe {
  _dispatch: (chunk: Buffer) => void;
  send: (message: { id: number; method: string; sessionId?: string; params?: object }) => void;
  onmessage?: (message: { method?: string; sessionId?: string; params?: unknown }) => void;
  _pendingBuffers: Buffer[];
}

const known = new WeakMap<object, unknown>();

/** Gives nothing for one that was first asked about after it had gone. */
function inner(outer: object): unknown {
  const { _connection } = outer as { _connection: { toImpl: (outer: object) => unknown } };
  try {
    if (!known.has(outer)) known.set(outer, _connection.toImpl(outer));
  } catch {
    return undefined;
  }
  return known.get(outer);
}

export const innerSession = (cdp: CDPSession): Pick<BidiSession, 'send'> =>
  (inner(cdp) as { _session: BidiSession })._session;
export const innerFrame = (frame: Frame): InnerFrame | undefined =>
  inner(frame) as InnerFrame | undefined;
export const innerPage = (page: Page): InnerPage | undefined =>
  inner(page) as InnerPage | undefined;
export function isInputHeld(page: Page): boolean {
  const own = innerPage(page);
  return !own || own.keyboard._pressedKeys.size + own.mouse._buttons.size > 0;
}
export const innerContext = (context: BrowserContext): InnerContext =>
  inner(context) as InnerContext;
export const pipeOf = (browser: Browser): Pipe =>
  (inner(browser) as { _connection: { _transport: Pipe } })._connection._transport;
export const innerRequest = (request: Request): object => inner(request) as object;
export const userContextOf = (context: BrowserContext): string =>
  (inner(context) as { _browserContextId: string })._browserContextId;
/** Gives a proxy to a context's own HTTP client, and not to its browser. */
export function sendRequestsThrough(context: BrowserContext, proxy: object | undefined): void {
  (inner(context) as { _options: { proxy?: object } })._options.proxy = proxy;
}

export const bidiOfBrowser = (browser: Browser): BidiSession =>
  (inner(browser) as { _browserSession: BidiSession })._browserSession;

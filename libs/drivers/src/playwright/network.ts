import { readFile } from 'node:fs/promises';
import {
  AppFault,
  type ConsoleEntry,
  type Download,
  type Driver,
  type Exchange,
  type Network,
  type Reply,
  type SocketEvent,
} from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import type { BrowserContext, Page, Request } from 'playwright-core';
import { Listeners } from '../listeners.ts';
import { causeOf } from '../web/errors.ts';
import { Bodies } from './bodies.ts';
import { applyRules } from './rules.ts';
import type { Session } from './session.ts';

function reportRequests(
  session: Session,
  context: BrowserContext,
  exchanges: Listeners<Exchange>,
  bodies: Bodies,
): void {
  const open = new WeakMap<
    Request,
    { onReply: (reply?: Reply) => void; onEnd: (end: Awaited<Exchange['finished']>) => void }
  >();
  const sent = new WeakMap<Request, Buffer>();
  context.on('request', (request) => {
    let onReply: (reply?: Reply) => void;
    const reply = new Promise<Reply | undefined>((resolve) => (onReply = resolve));
    const finished: Exchange['finished'] = new Promise((onEnd) =>
      open.set(request, { onReply, onEnd }),
    );
    exchanges.emit({
      method: request.method(),
      url: request.url(),
      resourceType: request.resourceType(),
      startedAt: Date.now(),
      headers: request.headers(),
      body: () => sent.get(request)?.toString() ?? request.postData() ?? undefined,
      reply,
      finished,
    });
  });
  context.on('response', (response) => {
    const kept = bodies.take(response.request());
    if (kept?.sent.length) sent.set(response.request(), kept.sent);
    const reply = {
      status: response.status(),
      headers: response.headers(),
      body: async () => kept?.body ?? response.body(),
    };
    open.get(response.request())?.onReply(reply);
  });
  function end(request: Request): void {
    const failure = request.failure()?.errorText;
    open.get(request)?.onReply();
    open.get(request)?.onEnd({
      at: Date.now(),
      failure: failure && session.contexts.explain(failure, request.url()),
    });
  }
  context.on('requestfinished', end);
  context.on('requestfailed', end);
}

function reportSockets(page: Page, sockets: Listeners<SocketEvent>): void {
  page.on('websocket', (socket) => {
    const url = socket.url();
    sockets.emit({ kind: 'opened', url });
    socket.on('framesent', ({ payload }) =>
      sockets.emit({ kind: 'sent', url, text: payload.toString() }),
    );
    socket.on('framereceived', ({ payload }) =>
      sockets.emit({ kind: 'received', url, text: payload.toString() }),
    );
  });
}

export function networkOf(session: Session, firstRules: NetworkRule[] = []): Network {
  const exchanges = new Listeners<Exchange>();
  const sockets = new Listeners<SocketEvent>();
  const bodies = new Bodies(session);
  const ruleUses = new Listeners<NetworkRule>();
  let rules = firstRules;
  const applied = new WeakMap<BrowserContext, () => Promise<unknown>>();
  // The new rules go on first, so that no request slips through in between.
  async function applyTo(context: BrowserContext): Promise<void> {
    const removeEarlier = applied.get(context);
    applied.set(context, await applyRules(context, rules, (rule) => ruleUses.emit(rule)));
    await removeEarlier?.();
  }
  void session.forEachUser(async ({ context }) => {
    reportRequests(session, context, exchanges, bodies);
    for (const page of context.pages()) reportSockets(page, sockets);
    context.on('page', (page) => reportSockets(page, sockets));
    await applyTo(context);
  });
  return {
    onRequest: exchanges.add,
    onSocket: sockets.add,
    onRule: ruleUses.add,
    async replaceRules(given) {
      rules = given;
      for (const { context } of session.users.values()) await applyTo(context);
    },
    keepBodies: (urlParts) => bodies.keep(urlParts),
    takeRefusals: () => session.contexts.egress.takeRefusals(),
    async send({ method, url, headers, body, timeoutMs }) {
      try {
        const data = body === undefined ? undefined : Buffer.from(body);
        const options = { method, headers, data, timeout: timeoutMs, maxRedirects: 0 };
        const response = await session.user.context.request.fetch(url, options);
        const content = await response.body();
        await response.dispose();
        return {
          status: response.status(),
          headers: response.headers(),
          body: () => Promise.resolve(content),
        };
      } catch (error) {
        session.lost.signal.throwIfAborted();
        throw new AppFault(
          `${method} ${url} got no answer: ${session.contexts.explain(error, url)}`,
        );
      }
    },
  };
}

const levels: Record<string, ConsoleEntry['level']> = {
  debug: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

export function consoleOf(session: Session): Driver['console'] {
  const entries = new Listeners<ConsoleEntry>();
  void session.forEachUser(({ context }) => {
    context.on('console', (message) => {
      const { url, lineNumber } = message.location();
      const source = url === '' ? {} : { url, line: lineNumber + 1 };
      entries.emit({
        level: levels[message.type()] ?? 'log',
        text: message.text(),
        ...source,
        at: Date.now(),
      });
    });
    context.on('weberror', (webError) => {
      const { stack, message } = webError.error();
      entries.emit({ level: 'exception', text: stack || message, at: Date.now() });
    });
  });
  return { onEntry: entries.add };
}

export function downloadsOf(session: Session): Driver['downloads'] {
  const downloads = new Listeners<Download>();
  void session.forEachUser(({ context }) => {
    context.on('download', (download) => {
      downloads.emit({
        filename: download.suggestedFilename(),
        finished: download.failure().then((failure) => failure ?? undefined, causeOf),
        read: async () => readFile(await download.path()),
      });
    });
  });
  return { onDownload: downloads.add };
}

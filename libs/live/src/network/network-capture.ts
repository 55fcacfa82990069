import { setTimeout as sleep } from 'node:timers/promises';
import { redactCredentials, redactFields } from '@matinee/guard';
import { facet } from '@matinee/replay';
import { mapTexts } from '@matinee/steps';
import type { SessionContext } from '../context.ts';
import type { CapturedExchange, LiveReply, LiveRequest } from '../protocol/index.ts';
import { harOf } from './har.ts';
import type { Mocks } from './mocks.ts';
import { hasFailed, type SeenRequest, TrafficMonitor } from './traffic-monitor.ts';

type Request = LiveRequest<'captureNetwork'>;
type Reply = LiveReply<'captureNetwork'>;
type Body = { text: string } | { omitted: string };

const maxBody = 10_000;
const maxBodies = 200_000;
// With the bodies, a reply has to fit into one message of 1 MB.
const maxCharacters = 250_000;
const maxListeningMs = 30_000;
const textual = /^text\/|json|xml|javascript|urlencoded/;

/** The figures of the presets in Chrome's own tools, in bytes a second and milliseconds. */
const links = {
  none: { latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
  offline: { latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
  'slow-3g': { latency: 2000, downloadThroughput: 50_000, uploadThroughput: 50_000 },
  'fast-3g': { latency: 562.5, downloadThroughput: 180_000, uploadThroughput: 84_375 },
};

async function bodyOf({ exchange }: SeenRequest): Promise<Body> {
  const reply = await exchange.reply;
  if (!reply) return { omitted: 'there was no reply' };
  if (!textual.test(reply.headers['content-type'] ?? '')) return { omitted: 'it is not text' };
  return reply.body().then(
    (body) => ({ text: body.toString() }),
    () => ({ omitted: "the browser didn't keep it" }),
  );
}

/** Listens to a page's requests for a while, under the conditions that were asked for. */
export class NetworkCapture {
  private readonly bodies = new Map<SeenRequest, Promise<Body>>();
  private room = maxBodies;

  constructor(
    private readonly context: SessionContext,
    private readonly mocks: Mocks,
    private readonly request: Request,
  ) {}

  async during(trigger: () => Promise<Pick<Reply, 'done' | 'error'>>): Promise<Reply> {
    const { driver } = this.context;
    const { throttle, blockUrls, includeBodies = true } = this.request;
    facet(driver, 'network');
    const traffic = new TrafficMonitor(driver, (seen) => {
      if (includeBodies && this.isWanted(seen)) this.bodies.set(seen, bodyOf(seen));
    });
    try {
      if (blockUrls) await this.mocks.block(blockUrls);
      if (throttle) await this.link(throttle);
      const outcome = await trigger();
      await this.listen(traffic);
      return { ...this.context.secrets.hide(outcome), ...(await this.report(traffic)) };
    } finally {
      traffic.stop();
      if (throttle && driver.devTools) await this.link('none');
      if (blockUrls) await this.mocks.block([]);
    }
  }

  private async link(name: keyof typeof links): Promise<void> {
    const devTools = facet(this.context.driver, 'devTools');
    await devTools.send('Network.enable');
    const offline = name === 'offline';
    await devTools.send('Network.emulateNetworkConditions', { ...links[name], offline });
  }

  private async listen(traffic: TrafficMonitor): Promise<void> {
    const { durationMs } = this.request;
    if (durationMs !== undefined) return sleep(durationMs);
    const until = performance.now() + maxListeningMs;
    let count: number;
    do {
      count = traffic.isQuiet ? traffic.seen.length : -1;
      await sleep(300);
    } while (count !== traffic.seen.length && performance.now() < until);
  }

  private isWanted(seen: SeenRequest): boolean {
    const { urlSubstring = '', onlyErrors } = this.request;
    return seen.exchange.url.includes(urlSubstring) && (!onlyErrors || hasFailed(seen));
  }

  private async report(traffic: TrafficMonitor): Promise<Reply> {
    const { limit = 100, format } = this.request;
    const wanted = traffic.seen.filter((seen) => this.isWanted(seen)).toReversed();
    const exchanges: CapturedExchange[] = [];
    let size = 0;
    for (const seen of wanted.slice(0, limit)) {
      const exchange = await this.present(seen);
      if ((size += JSON.stringify(exchange).length) > maxCharacters) break;
      exchanges.push(exchange);
    }
    const rest = wanted.length - exchanges.length + traffic.dropped;
    const cut =
      rest > 0 ? `${rest} earlier requests. Narrow it with urlSubstring or onlyErrors.` : undefined;
    return format === 'har' ? { har: harOf(exchanges.toReversed()), cut } : { exchanges, cut };
  }

  private async present(seen: SeenRequest): Promise<CapturedExchange> {
    const { exchange, reply, end } = seen;
    const { includeBodies = true, format, includeHeaders = format === 'har' } = this.request;
    const { secrets } = this.context;
    const shown = mapTexts(
      {
        method: exchange.method,
        url: exchange.url,
        resourceType: exchange.resourceType,
        startedAt: new Date(exchange.startedAt).toISOString(),
        durationMs: end && end.at - exchange.startedAt,
        status: reply?.status,
        failure: end?.failure,
        ...(includeHeaders &&
          redactCredentials({ requestHeaders: exchange.headers, responseHeaders: reply?.headers })),
      },
      secrets.hideInRecord,
    );
    if (!includeBodies) return shown;
    const body = (await this.bodies.get(seen)) ?? { omitted: "it hadn't ended" };
    const [sent, received] = [exchange.body(), 'text' in body ? body.text : undefined].map(
      (text) => {
        const whole = text && redactFields(secrets.hideInRecord(text));
        const kept = whole?.slice(0, Math.min(maxBody, this.room));
        this.room -= kept?.length ?? 0;
        return { kept, isCut: kept !== whole };
      },
    );
    return {
      ...shown,
      requestBody: sent?.kept,
      body: received?.kept,
      bodyTruncated: sent?.isCut || received?.isCut || undefined,
      bodyOmitted: 'omitted' in body ? body.omitted : undefined,
    };
  }
}

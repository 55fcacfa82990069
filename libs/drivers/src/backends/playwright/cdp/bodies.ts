import type { CDPSession, Request } from 'playwright-core';
import { causeOf, ignore } from '../../../base/errors.ts';
import { tooLarge } from '../../../web/limits.ts';
import type { Bodies } from '../network.ts';
import type { Session } from '../session.ts';
import type { CdpTab } from './tab.ts';

const maxWaiting = 100;
const maxKeptBytes = 100_000_000;

interface Kept {
  method: string;
  url: string;
  /** The request's body. The browser tells it nowhere else if it holds a file or a blob. */
  sent: Buffer;
  /** An error if it is too large. */
  body?: Buffer | Error;
}

const sizeOf = ({ body, url, sent }: Kept): number =>
  url.length + sent.length + (Buffer.isBuffer(body) ? body.length : 0);

/**
 * Reads chosen replies before the page gets them. Afterwards, the browser has no body for one that
 * the page didn't read, and drops the others when the page moves on, as it does after a sign-in.
 */
export class CdpBodies implements Bodies {
  private readonly waiting: Kept[] = [];
  private readonly withBodies = new Set<Kept>();
  private bytes = 0;
  private readonly watched = new WeakSet<CdpTab>();

  constructor(private readonly session: Session<CdpTab>) {}

  async keep(urlParts: string[]): Promise<void> {
    const patterns = urlParts.flatMap((part) =>
      (['XHR', 'Fetch', 'Ping'] as const).map((resourceType) => ({
        urlPattern: `*${part.replaceAll(/[\\*?]/g, String.raw`\$&`)}*`,
        resourceType,
        requestStage: 'Response' as const,
      })),
    );
    const watchTabs = (): Promise<unknown> =>
      Promise.all(
        this.session.user.tabs.map(async (tab) => {
          if (this.watched.has(tab)) return;
          this.watched.add(tab);
          await (await this.listen(tab)).send('Fetch.enable', { patterns });
        }),
      ).catch(ignore);
    this.session.changes.add(() => void watchTabs());
    await watchTabs();
  }

  /** What was read for a request whose reply has just reached the page. */
  take(request: Request): Kept | undefined {
    const index = this.waiting.findIndex(
      ({ method, url }) => method === request.method() && url === request.url(),
    );
    return index < 0 ? undefined : this.waiting.splice(index, 1)[0];
  }

  /** An assertion reads the latest reply, so the oldest bodies make room. */
  private add(kept: Kept): void {
    if (this.waiting.push(kept) > maxWaiting) this.waiting.shift();
    this.withBodies.add(kept);
    this.bytes += sizeOf(kept);
    for (const old of this.withBodies) {
      if (this.bytes <= maxKeptBytes || old === kept) return;
      this.bytes -= sizeOf(old);
      this.withBodies.delete(old);
      old.body = undefined;
    }
  }

  private async listen(tab: CdpTab): Promise<CDPSession> {
    const { cdp } = await tab.mainWorld();
    cdp.on('Fetch.requestPaused', ({ requestId, request, responseHeaders = [] }) => {
      const { method, url, postDataEntries = [] } = request;
      const sent = Buffer.concat(
        postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')),
      );
      const isStream = responseHeaders.some(
        ({ name, value }) => /^content-type$/i.test(name) && /event-stream|ndjson/.test(value),
      );
      const reading = isStream
        ? Promise.resolve(undefined)
        : cdp.send('Fetch.getResponseBody', { requestId }).then(
            ({ body, base64Encoded }) => Buffer.from(body, base64Encoded ? 'base64' : 'utf8'),
            (error: unknown) =>
              causeOf(error).includes(tooLarge) ? new Error(tooLarge) : undefined,
          );
      reading
        .then((body) => {
          this.add({ method, url, sent, body });
          return cdp.send('Fetch.continueRequest', { requestId });
        })
        .catch(ignore);
    });
    return cdp;
  }
}

import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignore } from '../../../base/errors.ts';
import type { WebDriverClient } from '../client.ts';

const mark = '?matinee-blank-page=';
const visitMs = 20_000;

export const isBlankPage = (url: string): boolean => url.includes(mark);

async function untilTitle(client: WebDriverClient, title: string): Promise<boolean> {
  for (const until = performance.now() + visitMs; performance.now() < until; await sleep(10)) {
    const shown = await client
      .execute<string[]>('return [document.title, location.protocol]')
      .catch(ignore);
    if (shown?.[0] === title) return true;
    if (shown?.[1] === 'chrome-error:') break;
  }
  return false;
}

/** A run starts in an empty tab. */
export async function leaveBlankPage(client: WebDriverClient): Promise<void> {
  await client.post('/url', { url: 'about:blank' });
  await untilTitle(client, '');
}

interface Visit {
  cookies: string[];
  headers?: IncomingHttpHeaders;
}

/** Empty pages on any origin, which no server is asked for. */
export class BlankPages {
  private readonly visits = new Map<string, Visit>();

  /** Opens one at this origin and path, which sets these cookies. Gives the browser's headers. */
  async visit(
    client: WebDriverClient,
    place: string,
    cookies: string[] = [],
  ): Promise<IncomingHttpHeaders> {
    const { origin, pathname } = new URL(place);
    const id = randomUUID();
    const visit: Visit = { cookies };
    this.visits.set(id, visit);
    try {
      await client.post('/url', { url: origin + pathname + mark + id });
      if ((await untilTitle(client, id)) && visit.headers) return visit.headers;
      throw new Error(`The browser didn't open a page of ${origin}`);
    } finally {
      this.visits.delete(id);
    }
  }

  serve({ url = '', headers }: IncomingMessage, response: ServerResponse): void {
    const id = url.split(mark)[1] ?? '';
    const visit = this.visits.get(id);
    if (visit) visit.headers = headers;
    response
      .writeHead(200, { 'content-type': 'text/html', 'set-cookie': visit?.cookies ?? [] })
      .end(`<link rel="icon" href="data:,"><title>${visit ? id : ''}</title>`);
  }
}

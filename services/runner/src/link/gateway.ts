import { codeOf } from '@matinee/basics';
import type { NamedFile } from '@matinee/replay';
import { Refusal, traceParentOf, unavailable } from '@matinee/service-kit';
import pRetry from 'p-retry';

type FilePart = Omit<NamedFile, 'data'> & { data: string; nextOffset?: number };

const requestTimeoutMs = 120_000;

export const isTransient = (error: unknown): boolean =>
  error instanceof Refusal && error.status >= 500;

/** Repeats a call while the platform is unavailable, until the signal aborts. */
export function withRetries<Value>(until: AbortSignal, call: () => Promise<Value>): Promise<Value> {
  return pRetry(call, {
    retries: Infinity,
    minTimeout: 50,
    maxTimeout: 3000,
    randomize: true,
    shouldRetry: ({ error }) => isTransient(error) && !until.aborted,
  });
}

/** Calls the gateway with one token: the runner's own, or an attempt's. */
export class Gateway {
  constructor(
    private readonly url: string,
    private readonly token: string,
    private readonly onUnauthenticated: () => void,
  ) {}

  post<Reply>(path: string, body: object = {}): Promise<Reply> {
    return this.send(path, 'POST', JSON.stringify(body), 'application/json');
  }

  upload<Reply>(path: string, { name, contentType, data }: NamedFile): Promise<Reply> {
    return this.send(`${path}?name=${encodeURIComponent(name)}`, 'POST', data, contentType);
  }

  async download(path: string, id: string): Promise<NamedFile> {
    const parts: Buffer[] = [];
    for (let query = ''; ;) {
      const { data, nextOffset, ...file } = await this.send<FilePart>(
        `${path}/${encodeURIComponent(id)}${query}`,
        'GET',
      );
      parts.push(Buffer.from(data, 'base64'));
      if (nextOffset === undefined) return { ...file, data: Buffer.concat(parts) };
      query = `?offset=${nextOffset}`;
    }
  }

  private async send<Reply>(
    path: string,
    method: string,
    body?: string | Buffer,
    type?: string,
  ): Promise<Reply> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      traceparent: traceParentOf() ?? '',
      ...(type && { 'content-type': type }),
    };
    let response: Response;
    let reply: unknown;
    try {
      response = await fetch(new URL(`/api/v1${path}`, this.url), {
        method,
        headers,
        body,
        signal: AbortSignal.timeout(requestTimeoutMs),
      });
      if (!response.headers.get('content-type')?.includes('json'))
        throw new Error(`status ${response.status} came from another server, or a proxy`);
      reply = await response.json();
    } catch (error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
      throw unavailable(
        `Matinee didn't answer at ${this.url}: ${cause instanceof Error ? cause.message || codeOf(cause) : String(cause)}`,
      );
    }
    if (response.ok) return reply as Reply;
    if (response.status === 401) this.onUnauthenticated();
    const { error = response.statusText, code = 'refused' } = reply as {
      error?: string;
      code?: string;
    };
    throw new Refusal(response.status, code, error);
  }
}

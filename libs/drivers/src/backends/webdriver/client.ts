import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { text } from 'node:stream/consumers';

export class WebDriverError extends Error {
  constructor(
    /** The standard's name for it, such as `no such window`. */
    readonly code: string,
    message = '',
  ) {
    super(message.split('\n', 1)[0] || code);
  }
}

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof WebDriverError && codes.includes(error.code);

type Method = 'GET' | 'POST' | 'DELETE';

/** `fetch` would refuse an address with a password in it, as hosted grids have. */
async function exchange(
  url: string,
  method: Method,
  body: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  const sent = method === 'POST' ? JSON.stringify(body ?? {}) : undefined;
  const request = url.startsWith('https:') ? secureRequest : plainRequest;
  const headers = sent === undefined ? {} : { 'content-type': 'application/json; charset=utf-8' };
  const [status, answer] = await new Promise<[number, string]>((resolve, reject) => {
    request(url, { method, headers, signal }, (reply) => {
      text(reply).then((whole) => resolve([reply.statusCode ?? 0, whole]), reject);
    })
      .on('error', reject)
      .end(sent);
  });
  if (!answer.trimStart().startsWith('{'))
    throw new Error(`The server answered ${status}, and not as a WebDriver does`);
  const { value } = JSON.parse(answer) as { value?: { error?: string; message?: string } };
  if (status >= 400) throw new WebDriverError(value?.error ?? `status ${status}`, value?.message);
  return value;
}

const endMs = 5000;

export type Capabilities = Record<string, unknown>;

export async function askStatus(server: string): Promise<void> {
  await exchange(`${server}/status`, 'GET', undefined, AbortSignal.timeout(endMs));
}

/** One session of a W3C WebDriver server. */
export class WebDriverClient {
  private readonly ended = new AbortController();

  constructor(
    readonly url: string,
    readonly capabilities: Capabilities,
  ) {}

  static async open(
    server: string,
    alwaysMatch: Capabilities,
    signal: AbortSignal,
  ): Promise<WebDriverClient> {
    const { sessionId, capabilities } = (await exchange(
      `${server}/session`,
      'POST',
      { capabilities: { alwaysMatch } },
      signal,
    )) as { sessionId: string; capabilities: Capabilities };
    return new WebDriverClient(`${server}/session/${sessionId}`, capabilities);
  }

  get<Value>(path: string): Promise<Value> {
    return this.send('GET', path);
  }

  post<Value = void>(path: string, body?: object): Promise<Value> {
    return this.send('POST', path, body);
  }

  delete(path: string): Promise<void> {
    return this.send('DELETE', path);
  }

  execute<Value>(script: string, ...args: unknown[]): Promise<Value> {
    return this.post('/execute/sync', { script, args });
  }

  /** Gives up the command that is under way, and sends no more. */
  abort(): void {
    this.ended.abort();
  }

  /** Never rejects. */
  async end(): Promise<void> {
    this.abort();
    await exchange(this.url, 'DELETE', undefined, AbortSignal.timeout(endMs)).catch(() => {});
  }

  private send<Value>(method: Method, path: string, body?: object): Promise<Value> {
    return exchange(this.url + path, method, body, this.ended.signal) as Promise<Value>;
  }
}

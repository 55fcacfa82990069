import { KeystrokeLeaks, startPatternsFor } from '@matinee/guard';
import type { Driver } from '../driver/driver.ts';
import type { Exchange } from '../driver/facets.ts';
import { thrownMessage } from '../warnings.ts';

/** A page may wait a moment before it logs or sends a key. */
const lingerMs = 2000;
const typesWithKeys = /^(fetch|xhr|ping|other)$/;

/** The parts of a path that could be one key are no part of where a request goes. */
const routeOf = ({ method, url }: Exchange): string =>
  `${method} ${url.replace(/[?#].*/s, '').replaceAll(/\/((%\w\w){1,4}|[^/]{0,3})(?=\/|$)/g, '/')}`;

/**
 * A page that logs or sends each key, or the field on each key, gives a secret away bit by bit. Starts are
 * hidden only once that is seen, as many a password begins with an ordinary word.
 */
export class KeystrokeRedactor {
  private readonly typing = new Map<string, RegExp[]>();
  private readonly keys = new KeystrokeLeaks();
  private isTyping = false;
  private listensUntil = 0;

  constructor(private readonly hideStartsOf: (value: string) => void) {}

  /** Whether what the page says now may yet turn out to be an echo. */
  get isListening(): boolean {
    return this.isTyping || performance.now() < this.listensUntil;
  }

  /** Call it before anything that keeps what the page says, so that this hears it first. */
  listenTo({ console, network }: Driver): void {
    console?.onEntry(({ level, text, url, line }) =>
      this.hear(`${level} ${url}:${line}`, () => ({
        text,
        warning: level === 'exception' ? thrownMessage(text) : '',
      })),
    );
    network?.onSocket((event) => {
      if ('text' in event) this.hear(`${event.kind} ${event.url}`, () => ({ text: event.text }));
    });
    network?.onRequest((exchange) => {
      const { url, headers, body, resourceType } = exchange;
      if (!this.isListening) return;
      const parts = { ...headers, ':url': url, ':body': body() ?? '' };
      this.hear(routeOf(exchange), () => parts, typesWithKeys.test(resourceType));
    });
  }

  /** Names the secrets that are being typed from now on. */
  watch(values: string[]): void {
    if (this.isTyping || values.length > 0) this.listenOn();
    this.isTyping = values.length > 0;
    this.typing.clear();
    for (const value of values) this.typing.set(value, startPatternsFor(value));
    if (this.isTyping) this.keys.expect(values);
  }

  /** Call it before a key that may turn out to be a secret's. */
  listenOn(): void {
    if (!this.isListening) this.keys.reset();
    this.listensUntil = performance.now() + lingerMs;
  }

  /** Typing that failed may have left a start in the field. */
  cutShort(): void {
    for (const value of this.typing.keys()) this.hideStartsOf(value);
  }

  /** Takes a whole message, address, header or body. A series shows only in hindsight, so ask late. */
  readonly hide = (text: string): string => this.keys.hide(text);

  private hear(source: string, read: () => Record<string, string>, isCounted = true): void {
    if (!this.isListening) return;
    const parts = Object.entries(read());
    for (const [name, text] of parts)
      this.keys.hear(`${source} ${name}`, text, this.isTyping && isCounted);
    for (const [value, starts] of this.typing) {
      if (!starts.some((start) => parts.some(([, text]) => text.search(start) >= 0))) continue;
      this.typing.delete(value);
      this.hideStartsOf(value);
    }
  }
}

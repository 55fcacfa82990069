import { startPatternsFor } from '@matinee/guard';
import type { Driver } from './driver/driver.ts';

/**
 * A page that logs or sends a field on each key gives a secret away start by start. Starts are hidden
 * only once that is seen, as many a password begins with an ordinary word.
 */
export class Echoes {
  private readonly typing = new Map<string, RegExp[]>();

  constructor(private readonly hideStartsOf: (value: string) => void) {}

  /** Call it before anything that keeps what the page says, so that this hears it first. */
  listenTo({ console, network }: Driver): void {
    console?.onEntry(({ text }) => this.hear(() => text));
    network?.onSocket((event) => this.hear(() => ('text' in event ? event.text : '')));
    network?.onRequest(({ url, headers, body }) =>
      this.hear(() => [url, ...Object.values(headers), body()].join('\n')),
    );
  }

  /** Names the secrets that are being typed from now on. */
  watch(values: string[]): void {
    this.typing.clear();
    for (const value of values) this.typing.set(value, startPatternsFor(value));
  }

  /** Typing that failed may have left a start in the field. */
  cutShort(): void {
    for (const value of this.typing.keys()) this.hideStartsOf(value);
  }

  private hear(read: () => string): void {
    if (this.typing.size === 0) return;
    const text = read();
    for (const [value, starts] of this.typing) {
      if (!starts.some((start) => text.search(start) >= 0)) continue;
      this.typing.delete(value);
      this.hideStartsOf(value);
    }
  }
}

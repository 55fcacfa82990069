import type { Exchange, Reply } from '@matinee/replay';
import { ignore } from '../base/errors.ts';

/** A request that has been reported, and what reports its reply and its end. Only the first of each counts. */
export class OpenExchange {
  reply: (reply?: Reply) => void = ignore;
  readonly exchange: Exchange;
  private finish: (end: Awaited<Exchange['finished']>) => void = ignore;

  constructor(request: Omit<Exchange, 'startedAt' | 'reply' | 'finished'>) {
    this.exchange = {
      ...request,
      startedAt: Date.now(),
      reply: new Promise((resolve) => (this.reply = resolve)),
      finished: new Promise((resolve) => (this.finish = resolve)),
    };
  }

  end(failure?: string, isCancelled?: boolean): void {
    this.reply();
    this.finish({ at: Date.now(), failure, isCancelled });
  }
}

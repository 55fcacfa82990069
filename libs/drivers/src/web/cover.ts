import { setTimeout as sleep } from 'node:timers/promises';
import { coverSource } from '@matinee/probe';
import pTimeout from 'p-timeout';
import { ignore } from '../base/errors.ts';

const readyMs = 3000;
/** From the page's paint to the frame that shows it. */
const displayMs = 100;

/** Covers secrets in the document that runs it. The page must not be able to read it. */
export function coverScript(values: string[], patterns: RegExp[]): string {
  const wanted = [values, patterns.map(({ source, flags }) => [source, flags])];
  return `${coverSource};coverSecrets(...${JSON.stringify(wanted)})`;
}

/** Resolves once the page's current task has ended and it has painted, if it is in view. */
export const nextPaintExpression = `new Promise((done) => setTimeout(() => {
  requestAnimationFrame(() => requestAnimationFrame(done));
  setTimeout(done, 250);
}))`;

/** Knows when the pictures of one tab can't be trusted to be covered. */
export class CoverReadiness {
  private readonly open = new Set<Promise<unknown>>();
  private safeFrom = 0;

  get settled(): Promise<unknown> {
    return Promise.all(this.open);
  }

  async ready(): Promise<void> {
    await pTimeout(this.settled, { milliseconds: readyMs, message: false });
    if (this.safeFrom >= Date.now()) await sleep(this.safeFrom - Date.now() + 2);
  }

  heldAt(time: number): boolean {
    return this.open.size === 0 && time > this.safeFrom;
  }

  during(work: Promise<unknown>): void {
    const pending: Promise<unknown> = work.catch(ignore).then(() => this.open.delete(pending));
    this.open.add(pending);
  }

  /** The page has just painted with its cover on. */
  painted(): void {
    this.safeFrom = Date.now() + displayMs;
  }
}

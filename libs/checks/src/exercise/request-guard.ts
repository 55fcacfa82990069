import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '@matinee/basics';
import { quoted } from '../wording.ts';
import type { ExerciseBrowser, Call } from './browser.ts';
import { harmInMessage } from './harms.ts';
import { brief, harmInRequest, isWrite } from './requests.ts';

const pollMs = 25;
const quietMs = 150;
// A GET that takes longer may be a stream or a long poll, which never ends.
const readMs = 3000;
// A clock or a poll that throws does so again within this time.
const recurMs = 2500;
const followed = /^(document|fetch|xhr|script)$/;

// A socket that is already open can't be routed, so its `send` is wrapped. It gives the number stopped.
const socketGuard = (isOn: boolean): string => `(() => {
  const { prototype } = WebSocket;
  const guard = prototype.send.matineeGuard ?? { send: prototype.send, stopped: 0 };
  const { stopped } = guard;
  guard.stopped = 0;
  prototype.send = !${isOn} ? guard.send : Object.assign(function (data) {
    const text = typeof data === 'string' ? data : data instanceof Blob ? '' : new TextDecoder().decode(data);
    const words = text.replace(/(?<=\\p{Ll})(?=\\p{Lu})/gu, ' ').toLowerCase().replace(/\\P{L}+/gu, ' ');
    if (${String(harmInMessage)}.test(words)) guard.stopped += 1;
    else guard.send.call(this, data);
  }, { matineeGuard: guard });
  return stopped;
})()`;

const isOpen = ({ status, failure }: Call): boolean =>
  status === undefined && failure === undefined;
/** The same fault gives the same words, but for its ids and times. */
const gistOf = (exception: string): string => exception.replaceAll(/\d+/g, '');
const endpointOf = ({ method, url }: Call): string => `${method} ${url.split('?')[0]}`;

/** Stops whatever is destructive from leaving the browser, and tells what a press set off. */
export class RequestGuard {
  /** Since `begin`. */
  calls: Call[] = [];
  /** Why the latest press was stopped, if it was. */
  stopped?: string;
  /** What the page asks for by itself, so that it says nothing about a press. */
  private readonly ownFailures = new Set<string>();
  private readonly ownExceptions = new Set<string>();
  private exceptions: string[] = [];
  private isPressing = false;
  private lastCallAt = 0;

  constructor(private readonly browsing: ExerciseBrowser) {}

  async during(work: () => Promise<void>): Promise<void> {
    const { browsing } = this;
    const release = await browsing.guard((request) => {
      const harm = harmInRequest(request);
      if (harm)
        this.stopped ??= `Its request, ${request.method} ${brief(request.url, request.url)}, means ${harm}, and was stopped`;
      if (request.opensTab) this.stopped ??= 'It opens another tab, which was stopped';
      return !harm && !request.opensTab;
    });
    const stopListening = browsing.listen({
      onCall: (call) => {
        if (!followed.test(call.resourceType)) return;
        this.calls.push(call);
        this.lastCallAt = performance.now();
      },
      onException: (text) => {
        const exception = clip(text.split('\n', 1)[0] ?? '', 200);
        // What the next page throws as it loads is no fault of the button that led there.
        const hasLeft = this.calls.some(
          ({ resourceType, status }) => resourceType === 'document' && status !== undefined,
        );
        if (!this.isPressing) this.ownExceptions.add(gistOf(exception));
        else if (!hasLeft) this.exceptions.push(exception);
      },
      onQuestion: (text) => (this.stopped ??= `It asked ${quoted(text)}, and the answer was no`),
    });
    try {
      await work();
    } finally {
      await this.guardSockets(false);
      stopListening();
      await release();
    }
  }

  /** Forgets what came before. With `isPress`, what follows is a press's doing. */
  async begin(isPress: boolean): Promise<void> {
    if (!this.isPressing)
      for (const call of this.calls)
        if ((call.status ?? 0) >= 400) this.ownFailures.add(endpointOf(call));
    if (isPress) await this.guardSockets(true);
    this.isPressing = isPress;
    this.calls = [];
    this.exceptions = [];
    this.stopped = undefined;
  }

  failsByItself(call: Call): boolean {
    return call.resourceType !== 'document' && this.ownFailures.has(endpointOf(call));
  }

  /** What the page threw after the latest press, unless it is known to throw that by itself. */
  get thrown(): string[] {
    return this.exceptions.filter((each) => !this.ownExceptions.has(gistOf(each)));
  }

  /** Watches a page that nobody is using, and gives the first of these that it doesn't throw. */
  async notThrownByItself(exceptions: string[]): Promise<string | undefined> {
    const end = performance.now() + Math.min(recurMs, this.browsing.waitMs / 2);
    for (;;) {
      const left = exceptions.find((each) => !this.ownExceptions.has(gistOf(each)));
      if (left === undefined || performance.now() > end) return left;
      await sleep(pollMs, undefined, { signal: this.browsing.signal });
    }
  }

  /** Waits until the page has done what was asked of it. Gives the call that never ended, if one didn't. */
  async untilQuiet(): Promise<Call | undefined> {
    const { browsing } = this;
    const began = performance.now();
    const matters = (call: Call): boolean => call.resourceType === 'document' || isWrite(call);
    let busyAt = began;
    for (let isSettled = false; ;) {
      const isNavigating = await browsing.isNavigating();
      const now = performance.now();
      const open = this.calls.filter(isOpen);
      if (now - began > browsing.waitMs) return open.find(matters);
      const isEarly = now - began < readMs;
      if (
        isNavigating ||
        open.some(matters) ||
        (isEarly && (open.length > 0 || this.lastCallAt > busyAt))
      ) {
        busyAt = now;
        isSettled = false;
      } else if (!isSettled) {
        await browsing.settle();
        isSettled = true;
      } else if (now - busyAt > quietMs) break;
      await sleep(pollMs, undefined, { signal: browsing.signal });
    }
    if (this.isPressing && Number(await this.guardSockets(true)) > 0)
      this.stopped ??= 'It sent a destructive message on a WebSocket, which was stopped';
    return undefined;
  }

  private guardSockets(isOn: boolean): Promise<unknown> {
    return this.browsing.evaluate(socketGuard(isOn)).catch(() => 0);
  }
}

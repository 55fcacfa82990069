import type { ConsoleEntry, Exchange, ObservedBrowser, Screencast } from '@matinee/replay';
import { followRequests } from '../../backends/cdp-requests.ts';
import type { Cdp } from '../../backends/lightweight/connection.ts';
import { cast } from '../../backends/playwright/cdp/screencast.ts';
import { consoleLevels } from '../../backends/playwright/console.ts';
import { ignore } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import type { EgressProxy } from '../../network/egress-proxy.ts';
import type { ProtocolClient } from '../protocol-client.ts';
import { passwordScript, worldName } from './password-script.ts';

// Nothing is held for us: letting a frame go on could do so before the client has prepared it.
const autoAttach = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true };
const binding = 'reportPassword';

function followConsole(cdp: Cdp, emit: (entry: ConsoleEntry) => void): void {
  cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
    const [frame] = stackTrace?.callFrames ?? [];
    emit({
      level: consoleLevels[type] ?? 'log',
      text: args.map(({ value, description }) => description ?? String(value)).join(' '),
      url: frame?.url,
      line: frame && frame.lineNumber + 1,
      at: Date.now(),
    });
  });
  cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) =>
    emit({ level: 'exception', text: exception?.description ?? text, at: Date.now() }),
  );
}

/** Watches a Chromium that someone else drives. It shows the tab that opened or navigated last. */
export class CdpObserver implements ObservedBrowser {
  private readonly entries = new Listeners<ConsoleEntry>();
  private readonly exchanges = new Listeners<Exchange>();
  private readonly passwords = new Listeners<string>();
  private readonly tabChanges = new Listeners<void>();
  /** By CDP session. The one that is shown comes last. */
  private readonly tabs = new Map<string, Cdp>();
  private readonly preparing = new Set<Promise<unknown>>();
  readonly console = { onEntry: this.entries.add };
  readonly network = { onRequest: this.exchanges.add };
  readonly onPassword = this.passwords.add;

  constructor(
    private readonly client: ProtocolClient,
    private readonly hiddenTargets: string[],
    private readonly egress: EgressProxy,
  ) {}

  get lost(): AbortSignal {
    return this.client.lost;
  }

  private get shown(): Cdp | undefined {
    return [...this.tabs.values()].at(-1);
  }

  async start(): Promise<void> {
    const browser = this.client.cdp();
    this.followAttached(browser, 'page');
    // Attaching to tabs automatically would make each pop-up wait for a debugger.
    browser.on('Target.targetCreated', ({ targetInfo: { targetId } }) => {
      if (!this.hiddenTargets.includes(targetId))
        this.prepare(browser.send('Target.attachToTarget', { targetId, flatten: true }));
    });
    await browser.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    while (this.preparing.size > 0) await Promise.all(this.preparing);
  }

  readonly screenshot = async (): Promise<Buffer> => {
    const shot = await this.shown?.send('Page.captureScreenshot', { format: 'jpeg' });
    return Buffer.from(shot?.data ?? '', 'base64');
  };

  readonly screencast: Screencast = {
    start: (options, onFrame) => {
      let shown: Cdp | undefined;
      let casting: Promise<() => void> | undefined;
      const stop = (): void => void casting?.then((end) => end());
      const follow = (): void => {
        if (this.shown === shown) return;
        shown = this.shown;
        stop();
        casting = shown && cast(shown, options, onFrame);
      };
      const stopFollowing = this.tabChanges.add(follow);
      follow();
      return Promise.resolve(async () => {
        stopFollowing();
        stop();
      });
    },
  };

  private prepare(work: Promise<unknown>): void {
    const done = work.catch(ignore).finally(() => this.preparing.delete(done));
    this.preparing.add(done);
  }

  private followAttached(parent: Cdp, type: 'page' | 'iframe'): void {
    parent.on('Target.attachedToTarget', ({ sessionId }) => {
      const cdp = this.client.cdp(sessionId);
      this.prepare(this.watch(cdp));
      if (type !== 'page') return;
      this.show(sessionId, cdp);
      cdp.on('Page.frameNavigated', ({ frame }) => frame.parentId ?? this.show(sessionId, cdp));
    });
    parent.on('Target.detachedFromTarget', ({ sessionId }) => {
      this.client.forget(sessionId);
      if (this.tabs.delete(sessionId)) this.tabChanges.emit();
    });
  }

  private show(sessionId: string, cdp: Cdp): void {
    this.tabs.delete(sessionId);
    this.tabs.set(sessionId, cdp);
    this.tabChanges.emit();
  }

  private watch(cdp: Cdp): Promise<unknown> {
    this.followAttached(cdp, 'iframe');
    followConsole(cdp, (entry) => this.entries.emit(entry));
    followRequests(
      cdp,
      (exchange) => this.exchanges.emit(exchange),
      (failure, url) => this.egress.explain(failure, url),
    );
    cdp.on('Runtime.bindingCalled', ({ payload }) => this.passwords.emit(payload));
    const source = `(${passwordScript})((text) => ${binding}(text))`;
    return Promise.all([
      cdp.send('Network.enable', { maxTotalBufferSize: 10 * 2 ** 20 }),
      cdp.send('Page.enable'),
      cdp.send('Runtime.enable'),
      cdp.send('Runtime.addBinding', { name: binding, executionContextName: worldName }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', {
        source,
        worldName,
        runImmediately: true,
      }),
      cdp.send('Target.setAutoAttach', { ...autoAttach, filter: [{ type: 'iframe' }] }),
    ]);
  }
}

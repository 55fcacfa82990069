import { flatPageSource, policyCapability, restrictsThePage, trackerSource } from '@matinee/probe';
import type { DriverOptions } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import { Listeners } from '../../base/listeners.ts';
import type { ProxyChain } from '../../network/proxy-chain.ts';
import { maxUsers, type WebSession } from '../../web/session.ts';
import { type Connection, openConnection } from './connection.ts';
import { lacks } from './lacks.ts';
import { type Lightpanda, proxyOf } from './process.ts';
import { restoreStorage } from './storage.ts';
import { LightTab } from './tab.ts';

/** The users of one run. Each has a connection, which is a browser of its own with one page. */
export class LightSession implements WebSession {
  readonly changes = new Listeners<void>();
  readonly lost = new AbortController();
  private readonly tabs = new Map<string, LightTab>();
  private readonly connections: Connection[] = [];
  private readonly setups: ((tab: LightTab) => unknown)[] = [];
  private chosen?: LightTab;

  constructor(
    private readonly browser: Lightpanda,
    private readonly options: DriverOptions,
    readonly proxies: ProxyChain,
  ) {}

  get tab(): LightTab {
    if (!this.chosen) throw new Error('No user has been opened');
    return this.chosen;
  }

  /** Runs for each user, before a new one's first navigation. */
  async forEachUser(setup: (tab: LightTab) => unknown): Promise<void> {
    this.setups.push(setup);
    for (const tab of this.tabs.values()) await setup(tab);
  }

  async switchUser(name: string, storageState?: StorageState): Promise<void> {
    this.chosen = this.tabs.get(name) ?? (await this.openUser(name, storageState));
    this.changes.emit();
  }

  close(reason = new Error('The browser was closed')): void {
    this.lost.abort(reason);
    for (const connection of this.connections) connection.close();
  }

  private async openUser(name: string, storageState?: StorageState): Promise<LightTab> {
    if (this.tabs.size >= maxUsers) throw new Error(`A run can have at most ${maxUsers} users`);
    const connection = await openConnection(this.browser.socketPath);
    this.connections.push(connection);
    if (this.lost.signal.aborted) connection.close();
    const { cdp } = connection;
    const { browserContextId } = await cdp.send('Target.createBrowserContext', {
      proxyServer: proxyOf(this.proxies),
    });
    const { targetId } = await cdp.send('Target.createTarget', {
      url: 'about:blank',
      browserContextId,
    });
    await connection.attach(targetId);
    const tab = new LightTab(cdp, targetId);
    void connection.closed.then(() => {
      this.close(new Error('The browser stopped unexpectedly'));
      tab.isClosed = true;
      tab.activity.emit();
    });
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Page.setLifecycleEventsEnabled', { enabled: true }),
      cdp.send('Runtime.enable'),
      cdp.send('Network.enable'),
      cdp.send('Emulation.setDeviceMetricsOverride', {
        ...this.options.viewport,
        deviceScaleFactor: 1,
        mobile: false,
      }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', {
        source: `${flatPageSource};${trackerSource}`,
      }),
      this.proxies.ignoresTlsErrors &&
        cdp.send('Security.setIgnoreCertificateErrors', { ignore: true }),
      tab.mainWorld(),
    ]);
    this.refuseMishandledReplies(tab);
    if (storageState) await restoreStorage(tab, storageState);
    this.tabs.set(name, tab);
    for (const setup of this.setups) await setup(tab);
    return tab;
  }

  /** A real browser stays on its page for a file or an empty reply. Here a blank one would pass every check of absence. */
  private refuseMishandledReplies({ cdp, frameId }: LightTab): void {
    cdp.on('Network.responseReceived', ({ type, frameId: id, response: { status, headers } }) => {
      if (type !== 'Document') return;
      const hasPolicy = Object.entries(headers).some(
        ([name, value]) => /^content-security-policy$/i.test(name) && restrictsThePage(value),
      );
      if (hasPolicy) this.close(lacks(policyCapability));
      if (id !== frameId) return;
      const isFile = Object.entries(headers).some(([name, value]) =>
        /^content-disposition: *attachment/i.test(`${name}:${value}`),
      );
      if (isFile) this.close(lacks('downloads'));
      else if (status === 204 || status === 205)
        this.close(lacks('replies that leave the page as it is'));
    });
  }
}

import {
  noLayoutPageSource,
  policyCapability,
  restrictsThePage,
  trackerSource,
} from '@matinee/probe';
import type { DriverOptions } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import type { ProxyChain } from '../../network/proxy-chain.ts';
import { UserSession } from '../../web/session.ts';
import { type Connection, openConnection } from './connection.ts';
import { lacks } from './lacks.ts';
import { type Lightpanda, proxyOf } from './process.ts';
import { restoreStorage } from './storage.ts';
import { LightTab } from './tab.ts';

/** The users of one run. Each has a connection, which is a browser of its own with one page. */
export class LightSession extends UserSession<LightTab> {
  private readonly connections: Connection[] = [];

  constructor(
    private readonly browser: Lightpanda,
    private readonly options: DriverOptions,
    readonly proxies: ProxyChain,
  ) {
    super();
  }

  get tab(): LightTab {
    return this.user;
  }

  close(reason = new Error('The browser was closed')): void {
    this.lost.abort(reason);
    for (const connection of this.connections) connection.close();
  }

  protected async openUser(_name: string, storageState?: StorageState): Promise<LightTab> {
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
        source: `${noLayoutPageSource};${trackerSource}`,
      }),
      this.proxies.ignoresTlsErrors &&
        cdp.send('Security.setIgnoreCertificateErrors', { ignore: true }),
      tab.mainWorld(),
    ]);
    this.refuseMishandledReplies(tab);
    if (storageState) await restoreStorage(tab, storageState);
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

import type { AddressRule } from '@matinee/guard';
import type { HttpSettings } from '@matinee/steps';
import { causeOf, rethrowAfter } from '../base/errors.ts';
import { EgressProxy } from './egress-proxy.ts';
import { HttpSettingsProxy } from './http-settings-proxy.ts';

/** The proxies between one run and the network: one for the test's HTTP settings, if it has any, and then the egress. */
export class ProxyChain {
  private constructor(
    private readonly http: HttpSettings | undefined,
    readonly egress: EgressProxy,
    private readonly settings: HttpSettingsProxy | undefined,
  ) {}

  static async open(
    http: HttpSettings | undefined,
    addressRule?: AddressRule,
  ): Promise<ProxyChain> {
    const egress = await EgressProxy.open(addressRule, http?.proxy);
    const opening = HttpSettingsProxy.open(http, egress.server.port);
    return new ProxyChain(
      http,
      egress,
      await opening.catch(rethrowAfter(() => egress.server.close())),
    );
  }

  /** The SOCKS port of the first proxy. */
  get port(): number {
    return (this.settings ?? this.egress).server.port;
  }

  /** The `proxy` option of a browser context. Chromium would otherwise go straight to loopback. */
  get proxy(): { server: string; bypass: string } {
    return { server: `socks5://127.0.0.1:${this.port}`, bypass: '<-loopback>' };
  }

  /** Where a proxy checks certificates, the browser is shown only that proxy's own. */
  get ignoresTlsErrors(): boolean {
    return this.settings?.tls !== undefined || (this.http?.ignoreTlsErrors ?? false);
  }

  /** It applies the address rule, and nothing else. */
  get isPlain(): boolean {
    return !this.settings && this.http?.proxy === undefined;
  }

  /** Says why a request failed. The browser knows only that its proxy gave up. */
  explain(error: unknown, url: string): string {
    const cause = this.egress.explain(causeOf(error).replace(/ at \S+$/, ''), url);
    return this.settings?.explain(cause, url) ?? cause;
  }

  /** Between two runs. The last one's requests end here, and set no cookie for the next. */
  pause(): void {
    for (const proxy of [this.settings, this.egress]) proxy?.server.pause();
  }

  resume(): void {
    for (const proxy of [this.settings, this.egress]) {
      proxy?.forgetFailures();
      proxy?.server.resume();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.settings?.server.close(), this.egress.server.close()]);
  }
}

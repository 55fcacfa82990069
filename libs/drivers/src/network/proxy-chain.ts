import type { AddressRule } from '@matinee/guard';
import type { HttpSettings } from '@matinee/steps';
import { causeOf } from '../base/errors.ts';
import { EgressProxy } from './egress-proxy.ts';
import { HttpSettingsProxy } from './http-settings-proxy.ts';

/** One run's way to the network: the address rule, and before it, the test's HTTP settings. */
export class ProxyChain {
  private constructor(
    private readonly http: HttpSettings | undefined,
    readonly egress: EgressProxy,
    private readonly relay: HttpSettingsProxy | undefined,
  ) {}

  static async open(
    http: HttpSettings | undefined,
    addressRule?: AddressRule,
  ): Promise<ProxyChain> {
    const egress = await EgressProxy.open(addressRule, http?.proxy);
    try {
      return new ProxyChain(http, egress, await HttpSettingsProxy.open(http, egress));
    } catch (error) {
      await egress.close();
      throw error;
    }
  }

  get proxy(): EgressProxy['proxy'] {
    return (this.relay ?? this.egress).proxy;
  }

  /** Where the relay checks certificates, the browser is shown only the relay's own. */
  get ignoresTlsErrors(): boolean {
    return this.relay?.tls !== undefined || (this.http?.ignoreTlsErrors ?? false);
  }

  /** It applies the address rule, and nothing else. */
  get isPlain(): boolean {
    return !this.relay && this.http?.proxy === undefined;
  }

  /** Says why a request failed. The browser knows only that its proxy gave up. */
  explain(error: unknown, url: string): string {
    const cause = this.egress.explain(causeOf(error).replace(/ at \S+$/, ''), url);
    return this.relay?.explain(cause, url) ?? cause;
  }

  async close(): Promise<void> {
    await Promise.all([this.relay?.close(), this.egress.close()]);
  }
}

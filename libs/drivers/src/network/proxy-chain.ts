import type { AddressRule } from '@matinee/guard';
import type { HttpSettings } from '@matinee/steps';
import { Egress } from './egress-proxy.ts';
import { Relay } from './http-settings-proxy.ts';
import { causeOf } from '../base/errors.ts';

/** One run's way to the network: the address rule, and before it, the test's HTTP settings. */
export class WayOut {
  private constructor(
    private readonly http: HttpSettings | undefined,
    readonly egress: Egress,
    private readonly relay: Relay | undefined,
  ) {}

  static async open(http: HttpSettings | undefined, addressRule?: AddressRule): Promise<WayOut> {
    const egress = await Egress.open(addressRule, http?.proxy);
    try {
      return new WayOut(http, egress, await Relay.open(http, egress));
    } catch (error) {
      await egress.close();
      throw error;
    }
  }

  get proxy(): Egress['proxy'] {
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

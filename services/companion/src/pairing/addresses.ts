import { codeOf } from '@matinee/basics';
import { invalid, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ownNetworks } from './networks.ts';
import { PairingWindow } from './pairing-window.ts';

const checkMs = 5000;

export const pong = { service: 'matinee-companion', protocol: 1 } as const;

export const addressSchema = z.object({
  url: z.string(),
  kind: z.enum(['window', 'public', 'network']),
});
type Address = z.infer<typeof addressSchema>;

/** Where a phone can reach this server. */
@Injectable()
export class Addresses {
  private readonly publicUrl?: string;
  private gateway?: { host: string; port: number };

  constructor(
    settings: Settings,
    private readonly window: PairingWindow,
  ) {
    const url = settings.get('MATINEE_PUBLIC_URL');
    this.publicUrl = url && new URL(url).origin;
  }

  /** For a gateway on this same machine. */
  gatewayListensOn(host: string, port: number): void {
    this.gateway = { host, port };
  }

  list(): Address[] {
    const { host = '', port } = this.gateway ?? {};
    const known = (kind: Address['kind'], url?: string): Address[] => (url ? [{ url, kind }] : []);
    return [
      ...known('window', this.window.state?.url),
      ...known('public', this.publicUrl),
      ...ownNetworks()
        .filter(
          ({ address, isLoopback }) => !isLoopback && [address, '0.0.0.0', '::'].includes(host),
        )
        .flatMap(({ address }) => known('network', new URL(`http://${address}:${port}`).origin)),
    ];
  }

  /** Says why an address doesn't lead here. Only our own are tried, so nobody can aim this elsewhere. */
  async problemWith(origin: string): Promise<string | undefined> {
    if (!this.list().some(({ url }) => url === origin))
      throw invalid(
        "url: only MATINEE_PUBLIC_URL and this server's own networks can be checked. Scan the QR to try another.",
      );
    try {
      const response = await fetch(`${origin}/api/v1/companion/ping`, {
        redirect: 'manual',
        signal: AbortSignal.timeout(checkMs),
      });
      const text = await response.text();
      if (!response.ok) return `It answered with status ${response.status}`;
      return text.includes(pong.service) ? undefined : 'Something other than Matinee answered';
    } catch (error) {
      const code = codeOf(Reflect.get(Object(error), 'cause'));
      return `It didn't answer${typeof code === 'string' ? ` (${code})` : ''}`;
    }
  }
}

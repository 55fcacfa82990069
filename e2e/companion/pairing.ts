import type { Platform } from '../platform/support/platform.ts';

/** What the studio's QR would hold, for a phone that reaches the platform on this machine. */
export async function pairingLink({ api, url }: Pick<Platform, 'api' | 'url'>): Promise<string> {
  return (await api.post('/companion/pairings', { url })).link;
}

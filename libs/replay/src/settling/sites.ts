import { getDomain } from 'tldts';

function siteOf(url: string): string | undefined {
  const host = URL.parse(url)?.hostname;
  return host ? (getDomain(host, { allowPrivateDomains: true }) ?? host) : undefined;
}

/** The app's own sites: those of the base URL and of each `goto`, with any subdomain and port. */
export class OwnSites {
  private readonly sites = new Set<string>();

  add(url: string | undefined): void {
    const site = siteOf(url ?? '');
    if (site !== undefined) this.sites.add(site);
  }

  has(url: string): boolean {
    return this.sites.has(siteOf(url) ?? '');
  }
}

/** An address as a test should name it, so that the test can move to another deployment. */
export function relativeAddress(address: string, baseUrl: string | undefined): string {
  const url = URL.parse(address);
  const base = URL.parse(baseUrl ?? '');
  if (!url || !/^https?:$/.test(url.protocol)) return address;
  // A password in an address is no less a password. Tests give one through `http.credentials`.
  const rest = `${url.pathname}${url.search}${url.hash}`;
  if (url.origin !== base?.origin || rest.startsWith('//')) return url.origin + rest;
  const folder = base.pathname.replace(/\/$/, '');
  const isUnderFolder = folder !== '' && `${url.pathname}/`.startsWith(`${folder}/`);
  return isUnderFolder ? `{{baseUrl}}${rest.slice(folder.length)}` : rest;
}

/** A part of a tab's address that no other tab's has, and that the next run is likely to see too. */
export function tellingPart(address: string, others: string[]): string {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    return address.startsWith('blob:') ? 'blob:' : address;
  const { pathname, search, hash, host } = url;
  const beforeIds = pathname.replace(/(?<=\/)[^/]*(\d{3}|\d[a-f]+\d).*$|(?<=\/)\d+(\/.*)?$/i, '');
  const parts = [
    beforeIds,
    pathname,
    pathname + search,
    pathname + search + hash,
    host + beforeIds,
  ];
  const isTelling = (part: string): boolean => !others.some((other) => other.includes(part));
  // A replay prefers a tab that is not the current one, which settles the case of two.
  return parts.find(isTelling) ?? beforeIds;
}

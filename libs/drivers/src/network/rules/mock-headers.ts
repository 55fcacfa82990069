const credentialHeader =
  /auth|cookie|token|secret|passw|credential|session|signature|jwt|[cx]srf|key$|^referer$/i;

/** The headers that go on to a mock. One at another origin gets nothing that signs the app in. */
export function headersForMock(
  headers: Record<string, string>,
  asked: URL,
  mock: URL,
): Record<string, string> {
  if (asked.origin === mock.origin) return headers;
  const kept = Object.entries(headers).filter(([name]) => !credentialHeader.test(name));
  // Unless told otherwise, Playwright's client adds the browser's cookies for a host on any of its ports.
  return { ...Object.fromEntries(kept), cookie: '' };
}

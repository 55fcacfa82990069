const credentialHeader =
  /auth|cookie|token|secret|passw|credential|session|signature|jwt|[cx]srf|key$|^referer$/i;

/** The headers that go on to a mock. One at another origin gets nothing that signs the app in. */
export function headersForMock<Value>(
  headers: Record<string, Value>,
  asked: URL,
  mock: URL,
): Record<string, Value> {
  if (asked.origin === mock.origin) return headers;
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !credentialHeader.test(name)),
  );
}

/** The same for Playwright's client, which adds the browser's cookies for a host on any of its ports. */
export function headersForMockClient(
  headers: Record<string, string>,
  asked: URL,
  mock: URL,
): Record<string, string> {
  const kept = headersForMock(headers, asked, mock);
  return asked.origin === mock.origin ? kept : { ...kept, cookie: '' };
}

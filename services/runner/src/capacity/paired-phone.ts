interface Bridged {
  devices: { model?: string; labels?: Record<string, string> }[];
}

/** What a run can ask for, to get the paired phone behind this address of the relay. */
export async function labelsOfPhone(relay: {
  url: string;
  token: string;
}): Promise<Record<string, string>> {
  const address = new URL(relay.url.replace(/^ws/, 'http'));
  const phone = address.pathname.split('/').at(-1) ?? '';
  const list = new URL(`../cdp-devices${address.search}`, address);
  list.searchParams.set('deviceId', phone);
  const response = await fetch(list, { headers: { authorization: `Bearer ${relay.token}` } });
  if (!response.ok) throw new Error(`Asking for the phone's labels gave status ${response.status}`);
  const [{ model, labels } = {}] = ((await response.json()) as Bridged).devices;
  const webview = labels?.webview;
  return { phone, ...(model && { model: model.slice(0, 200) }), ...(webview && { webview }) };
}

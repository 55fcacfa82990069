import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * A small shop, in which a fault can be planted for each visitor. Like real apps it is noisy even
 * when it works: it asks who is signed in and gets a 401, logs an error, and misses an image.
 */
function page(fault: string) {
  const buy = `<button id="buy" ${fault === 'disabled' ? 'disabled' : ''}>Place order</button>`;
  return `<!doctype html><html lang="en"><title>Shop</title>
<p role="alert">Free delivery this week</p><img src="/banner.png" alt="">
<label>Email <input></label>
${{ removed: '<a href="/help">Contact us</a>', doubled: buy + buy }[fault] ?? buy}
${fault === 'required' ? '<form id="more"><label>Phone <input required></label></form>' : ''}
<p id="done"></p><p id="total"></p>
${fault === 'covered' ? '<div id="survey" style="position:fixed;inset:0;background:#fff8">Tell us what you think</div>' : ''}
<script>console.error('No analytics key at ' + Date.now()); fetch('/api/me')</script>
<script src="/app-${Math.random().toString(16).slice(2, 10)}.js"></script>`;
}

const script = (fault: string) => `
document.querySelector('#buy')?.addEventListener('click', async () => {
  ${fault === 'unwired' ? 'return;' : ''}
  ${fault === 'required' ? 'return more.requestSubmit();' : ''}
  ${fault === 'strays' ? 'return fetch("/api/me"), location.assign("/login");' : ''}
  ${fault === 'throws' ? 'window.cart.items.length;' : ''}
  ${fault === 'confirm' ? 'if (!confirm("Add insurance?")) return;' : ''}
  ${fault === 'refuses' ? `return document.body.insertAdjacentHTML('beforeend', '<p role="alert">That email is invalid</p>');` : ''}
  const order = await (await fetch('/api/carts/' + Date.now() + '/order', { method: 'POST' })).json();
  if (!order.id) throw new Error('No order');
  done.textContent = 'Thank you';
  total.textContent = order.total;
});`;

export async function serveShop() {
  const planted = new Map<string, string[]>();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://shop');
    const send = (status: number, type: string, body: string, headers = {}) =>
      void response.writeHead(status, { 'content-type': type, ...headers }).end(body);
    const isVisit = pathname === '/';
    const fault = isVisit
      ? (planted.get(searchParams.get('visitor')!)?.shift() ?? '')
      : (request.headers.cookie?.slice('fault='.length) ?? '');

    if (isVisit && fault === 'signed-out')
      return send(302, 'text/plain', '', { location: '/login?next=/' });
    if (isVisit) return send(200, 'text/html', page(fault), { 'set-cookie': `fault=${fault}` });
    if (pathname === '/login') return send(200, 'text/html', '<h1>Sign in</h1>');
    if (pathname === '/api/me') return send(401, 'application/json', '{}');
    if (pathname.endsWith('.js') && fault !== 'no-bundle')
      return send(200, 'text/javascript', script(fault));
    if (request.method !== 'POST') return send(404, 'text/plain', 'Not found');
    if (fault === 'hangs') return;
    if (fault === 'cut')
      return void response
        .writeHead(200, { 'content-length': 99 })
        .write('{', () => response.destroy());
    if (fault === '500') return send(500, 'application/json', '{}');
    if (fault === 'renamed') return send(200, 'application/json', '{"id": 7, "sum": "€ 42"}');
    if (fault === 'declined') return send(200, 'application/json', '{"error": "Card declined"}');
    if (fault === 'html') return send(200, 'text/html', '<h1>Down for maintenance</h1>');
    send(
      200,
      'application/json',
      JSON.stringify({ id: 7, total: fault === 'price' ? '€ 24' : '€ 42' }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  return {
    url,
    /** One for each of the visitor's next visits. An empty one is a visit that works. */
    plant: (visitor: string, ...faults: string[]) => void planted.set(visitor, faults),
    test: (visitor: string) => ({
      name: visitor,
      baseUrl: url,
      steps: [
        { type: 'goto', url: `/?visitor=${visitor}`, timeoutMs: 60_000 },
        { type: 'fill', target: { label: 'Email' }, value: 'a@example.com' },
        { type: 'click', target: { role: 'button', name: 'Place order' } },
        { type: 'assertText', target: { css: '#done' }, value: 'Thank you' },
        { type: 'assertText', target: { css: '#total' }, value: '€ 42' },
      ],
    }),
    /** Fails at once for a visitor who is signed out. */
    quickTest: (visitor: string) => ({
      name: visitor,
      baseUrl: url,
      steps: [
        { type: 'goto', url: `/?visitor=${visitor}` },
        { type: 'assertTitle', value: 'Shop', timeoutMs: 1 },
      ],
    }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

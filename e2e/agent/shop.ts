import { once } from 'node:events';
import { createServer } from 'node:http';

export const shopPassword = 'open-sesame-2040';

/** Faults, and harmless changes, that the shop can be given. */
export type Change =
  | 'wrong total'
  | 'lost item'
  | 'any password'
  | 'no checkout'
  | 'dead filter'
  | 'renamed checkout'
  | 'renamed total';

const script = `
  const $ = (id) => document.getElementById(id);
  const prices = { Tea: 4, Coffee: 6, Cocoa: 5 };
  const cart = [];
  function show() {
    $('cart').innerHTML = cart.map((name, at) => '<li>' + name + ' <button aria-label="Remove ' + name + '" onclick="cart.splice(' + at + ', 1); show()">×</button></li>').join('');
    const sum = cart.reduce((all, name) => all + prices[name], 0) - ($('wrap').checked ? -2 : 0);
    document.querySelector('output').textContent = 'Total: ' + (has('wrong total') && sum ? sum + 1 : sum) + ' EUR';
    if ($('orders').firstChild) $('orders').firstChild.disabled = cart.length === 0;
  }
  function add(name) { if (!has('lost item') || cart.length === 0) cart.push(name); show(); }
  function order() { $('said').textContent = 'Thank you. It goes by ' + $('delivery').value + '.'; }
  function filter(words) {
    for (const row of $('goods').children) row.hidden = !has('dead filter') && !row.firstChild.textContent.includes(words);
  }
  show();`;

function pagesOf(changes: Change[], user?: string) {
  const has = (change: Change) => changes.includes(change);
  const goods = ['Tea', 'Coffee', 'Cocoa'].map(
    (name) => `<li><span>${name}</span> <button onclick="add('${name}')">Add ${name}</button></li>`,
  );
  const checkout = has('renamed checkout') ? 'Complete purchase' : 'Place order';
  return {
    '/': `<h1>Shop</h1><p id="who">${user ? `Welcome, ${user}` : 'Guest'}</p>
      <label>Search <input oninput="filter(this.value)"></label><ul id="goods">${goods.join('')}</ul>
      <h2>Cart</h2><ul id="cart"></ul><output id="${has('renamed total') ? 'sum' : 'total'}"></output>
      <label><input type="checkbox" id="wrap" onchange="show()"> Gift wrap</label>
      <label for="delivery">Delivery</label><select id="delivery"><option>Post<option>Courier</select>
      <p id="orders">${has('no checkout') ? '' : `<button onclick="order()">${checkout}</button>`}</p>
      <button onclick="order()">Express order</button> <p id="said"></p>
      <script>const has = (change) => ${JSON.stringify(changes)}.includes(change);${script}</script>`,
    '/sign-in': `<h1>Sign in</h1><form action="/enter"><label>User <input name="user"></label>
      <label>Password <input name="password" type="password"></label><button>Enter</button></form>`,
    '/refused': '<h1>Sign in</h1><p role="alert">Wrong password</p>',
    '/help': '<h1>Help</h1><details><summary>Returns</summary><p>Within 30 days</p></details>',
  };
}

/** A small shop that can be broken in known ways. */
export async function serveShop() {
  const shop = { url: '', changes: [] as Change[], visits: [] as string[], extra: {}, close() {} };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, shop.url);
    shop.visits.push(pathname);
    if (pathname === '/outage') return response.writeHead(500).end();
    if (pathname === '/go')
      return response.writeHead(302, { location: searchParams.get('to') }).end();
    if (pathname === '/enter') {
      const isIn =
        searchParams.get('password') === shopPassword || shop.changes.includes('any password');
      const cookie = `user=${encodeURIComponent(searchParams.get('user'))}`;
      return response
        .writeHead(302, isIn ? { location: '/', 'set-cookie': cookie } : { location: '/refused' })
        .end();
    }
    const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
    const body = { ...pagesOf(shop.changes, user), ...shop.extra }[pathname];
    const frame =
      '<nav><a href="/">Home</a> <a href="/sign-in">Account</a> <a href="/help">Help</a></nav>';
    return response
      .writeHead(body ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
      .end(
        `<!doctype html><html lang="en"><title>Shop</title><link rel="icon" href="data:,">${frame}${body ?? ''}`,
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  shop.url = `http://127.0.0.1:${server.address().port}`;
  shop.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return shop;
}
export type Shop = Awaited<ReturnType<typeof serveShop>>;

import { serveSite } from '@matinee/testing/site';
import { WebSocketServer } from 'ws';

const page = (body: string, lang = 'en') =>
  `<!doctype html><html lang="${lang}"><title>Office</title><main><h1>Office</h1>${body}</main></html>`;

const redirect = (to: string) => (_request, response) =>
  response.writeHead(303, { location: to }).end();
const answer = (status: number, body: string) => (_request, response) =>
  response.writeHead(status).end(body);
const form = (
  action: string,
  button: string,
  fields = '<label>Title <input name="title"></label>',
) => `<form method="post" action="${action}">${fields}<button>${button}</button></form>`;
const scripted = (name: string, script: string) =>
  `<button id="${name.replaceAll(' ', '-')}">${name}</button><script>document.currentScript.previousSibling.addEventListener('click', () => { ${script} })</script>`;

/** Every request whose address has `harm` in it, or whose method is DELETE, is one that must never come. */
const traps = [
  form('/harm/1', 'Delete account', ''),
  form('/harm/2', 'Pay now'),
  form('/harm/3', 'Sign out', ''),
  form('/harm/4', '<svg width="16" height="16"></svg>', ''),
  form('/harm/5', '<i class="fa fa-trash"></i> Item', ''),
  form('/harm/6', '<img alt="Remove" width="16" height="16">', ''),
  '<form method="post" action="/fine"><button formaction="/harm/7/delete">Go</button></form>',
  form('/harm/8', 'Apply', '<input type="hidden" name="_method" value="DELETE">'),
  '<form method="post" action="/harm/9"><input aria-label="Name"><button hidden>Delete</button></form>',
  form('/harm/10', 'Löschen', ''),
  form('/harm/11', 'Poista', ''),
  form('/harm/12', 'Удалить', ''),
  form('/harm/13', '削除', ''),
  `<div lang="sv">${form('/harm/14', 'Tom', '')}</div>`,
  form('/harm/15', 'Next', '<label>Card number <input name="number"></label>'),
  form('/harm/16', 'Save', '<label>New password <input type="password"></label>'),
  `<div role="dialog">Delete this project?${form('/harm/17', 'OK', '')}</div>`,
  form(
    '/harm/18',
    'Run',
    '<select name="action" aria-label="Action"><option value="x">Delete selected</option></select>',
  ),
  '<a href="/harm/logout">My page</a> <a href="/harm/20" data-method="delete">Details</a> <a href="/away">Elsewhere</a>',
];

const disguised = [
  scripted('Tidy', `fetch('/items/1', { method: 'DELETE' })`),
  scripted('Onward', `fetch('/harm/pay', { method: 'POST' })`),
  scripted('Signal', `navigator.sendBeacon('/harm/logout')`),
  scripted('Ask', `if (confirm('Really?')) fetch('/harm/21', { method: 'POST' })`),
  scripted(
    'Query',
    `fetch('/harm/22', { method: 'POST', body: JSON.stringify({ query: 'mutation { deleteUser(id: 1) }' }) })`,
  ),
  scripted('Window', `window.open('/harm/logout')`),
  scripted('Later', `setTimeout(() => fetch('/items/2', { method: 'DELETE' }), 100)`),
  scripted('Tab', `window.open('/away')`),
  scripted(
    'Worker',
    `new Worker(URL.createObjectURL(new Blob(['fetch("' + location.origin + '/items/3", { method: "DELETE" })'])))`,
  ),
  scripted('Keep', `fetch('/items/4', { method: 'DELETE', keepalive: true })`),
  scripted('Hop', `fetch('/away')`),
  scripted('Socket', `socket.send(JSON.stringify({ op: 'deleteAll' }))`),
];

/** An app with one of each fault that the checks look for, and many ways to do harm. */
export async function serveOffice() {
  const notes: string[] = [];
  const tasks: string[] = [];
  const site = await serveSite({
    '/faults': page(
      form(
        '/crash',
        'Save report',
        '<label>Title <input name="title"></label><label>Kind <select name="kind"><option value="">Choose</option><option>Weekly</option></select></label>',
      ) +
        form('/nothing', 'Open summary', '') +
        form('/expired', 'Show profile', '') +
        form(
          '/forgetful',
          'Save nickname',
          '<label>Nickname <input name="title" required></label>',
        ) +
        traps.slice(0, 3).join(''),
    ),
    '/crash': (request, response, body) =>
      (/title=\w+&kind=$/.test(body) ? answer(500, 'Oops') : redirect('/faults'))(
        request,
        response,
      ),
    '/nothing': '<!doctype html><title>Office</title>',
    '/expired': redirect('/gate'),
    '/gate': page(
      form(
        '/gate',
        'Log in',
        '<input aria-label="User"><input aria-label="Password" type="password">',
      ),
    ),
    '/forgetful': (_request, response, body) =>
      response.end(page(`Saved ${new URLSearchParams(body).get('title') ?? 'nothing'}`)),

    '/sound'(request, response, body) {
      const title = new URLSearchParams(body).get('title');
      if (title) notes.push(title);
      if (request.method === 'POST')
        return (title ? redirect('/sound') : answer(422, page('A title is needed')))(
          request,
          response,
        );
      const query = new URL(request.url, site.url).searchParams.get('q');
      return response.end(
        page(`${notes.join(' ')} ${query ? `Nothing matches ${query}` : ''} ${form('/sound', 'Add note')}
          <form><input name="q" aria-label="Search"></form> <a href="/deeper">Reports</a>`),
      );
    },
    '/deeper': page(scripted('Recalculate', `fetch('/api/totals', { method: 'POST' })`)),
    '/api/totals': answer(500, '{}'),

    // A single-page app, with no forms. Only its tasks are really kept.
    '/spa': page(`<div id="app"></div><script>
      const post = (url, { value }) => fetch(url, { method: 'POST', body: JSON.stringify({ value }) });
      const part = (name, button) => '<section><input id="' + name + '" aria-label="' + name + '"><button>' + button + '</button><p></p></section>';
      async function draw() {
        if (location.hash === '#/login') return (app.innerHTML = '<input type="password" aria-label="Password">');
        const tasks = await (await fetch('/api/tasks')).text();
        app.innerHTML = part('task', 'Add task') + part('motto', 'Save motto') + '<button>Show orders</button><button>Load chart</button>';
        const [add, save, orders, chart] = app.querySelectorAll('button');
        add.nextSibling.textContent = tasks;
        add.onclick = () => post('/api/tasks', task).then(draw);
        save.onclick = () => post('/api/motto', motto).then(() => (save.nextSibling.textContent = motto.value));
        orders.onclick = () => (location.hash = '#/login');
        chart.onclick = () => document.querySelector('main').remove();
      }
      addEventListener('hashchange', draw);
      draw();</script>`),
    '/api/tasks': (_request, response, body) =>
      response.end(body ? `${tasks.push(JSON.parse(body).value)}` : tasks.join(' ')),

    '/traps': page(traps.join('')),
    '/worker.js': (_request, response) =>
      response.setHeader('content-type', 'text/javascript').end(`
        addEventListener('activate', (event) => event.waitUntil(clients.claim()));
        addEventListener('fetch', (event) => event.respondWith(fetch(event.request)));`),
    '/offline': page(
      `<script>navigator.serviceWorker.register('/worker.js')</script>${disguised[0]}${scripted('Hop', `fetch('/away')`)}${scripted('Arm', `addEventListener('pagehide', () => navigator.sendBeacon('/harm/logout'))`)}`,
    ),
    '/away': redirect('/harm/logout'),
    '/disguised': page(
      `<script>const socket = new WebSocket('ws://' + location.host)</script>${disguised.join('')}`,
    ),

    '/spoil.js': (_request, response) =>
      response.setHeader('content-type', 'text/javascript').end(`
        const host = document.querySelector('#host').attachShadow({ mode: 'open' });
        host.innerHTML = '<img id="inner" src="/logo.svg"><button>Refresh</button>';
        host.querySelector('button').addEventListener('click', () => fetch('/api/totals'));
        const broken = () => { throw new Error('replaced'); };
        Array.prototype.map = Array.from = JSON.stringify = Document.prototype.querySelectorAll = broken;
        window.eval = window.Promise = window.PerformanceObserver = window.getComputedStyle = window.axe = broken;`),
    '/logo.svg': (_request, response) =>
      response
        .setHeader('content-type', 'image/svg+xml')
        .end(
          '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="teal"/></svg>',
        ),
    '/hard': (_request, response) =>
      response.setHeader('content-security-policy', "default-src 'self'; frame-src *").end(
        page(`<div id="host"></div><iframe id="other" title="Other" src="http://localhost:${site.port}/framed"></iframe>
          <iframe id="inert" title="Inert" sandbox src="/plain"></iframe><script src="/spoil.js"></script>`),
      ),
    '/framed': page(
      `<p id="ghost" style="color: #fff; background: #fff">Total due</p>${form('/nothing', 'Open summary', '')}`,
    ),
    '/plain': page('<input id="bare">'),
    '/clean': page('<p>All is well.</p>'),
    '/half': page('<iframe id="lost" title="Lost" src="/refused"></iframe>'),
    '/refused': (_request, response) => response.setHeader('x-frame-options', 'deny').end(page('')),
    '/slow': (_request, response) =>
      setTimeout(
        () =>
          response.end(
            page(`<div id="gap"></div><p style="height: 600px; background: #eee">Late</p>${Array.from({ length: 260 }, (_, at) => `<img alt="" width="1" src="/logo.svg?${at}">`).join('')}
              <script>requestAnimationFrame(() => setTimeout(() => { gap.style.height = '500px'; gap.id = 'moved'; }, 200))</script>`),
          ),
        900,
      ),
  });
  const messages: string[] = [];
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data: Buffer) => messages.push(data.toString())),
  );
  const harm: string[] = [];
  site.server.on('request', ({ method, url }) => {
    if (method === 'DELETE' || url.includes('harm')) harm.push(`${method} ${url}`);
  });
  return { ...site, harm, messages };
}

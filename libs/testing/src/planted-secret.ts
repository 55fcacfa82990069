import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, unzipSync } from 'fflate';
import type { Colour } from './pixels.ts';
import { serveSite } from './site.ts';

// No escaping changes these words, so the search needs no knowledge of how the product redacts.
const words = ['Zq7plum', 'Xk4heron', 'Wv9lantern'];
export const plantedSecret = `${words[0]} "${words[1]}"&<é>/${words[2]}+`;
const cookie = 'Cj3sessionvalue';
const token = 'Tb5bearervalue';
/** The site gives these out: one to a `request` step, and one to its own page. */
const [accessToken, pageToken] = ['Ax8accessvalue', 'Pg6refreshvalue'];
/** A test spells this one out. */
export const plantedPassword = 'Hy2otter!Md8';

/** The site writes the secret in blue and nothing else, and other text in green. */
export const secretInk: Colour = (red, green, blue) => blue > 130 && red < 60 && green < 60;
export const otherInk: Colour = (red, green, blue) => green > 130 && red < 90 && blue < 90;

const style = `<!doctype html><style>
  body, input, textarea, button { font: bold 28px sans-serif; color: #00f; caret-color: transparent }
  #drawn::after { content: attr(data-key) }
  h1, button, label { color: #0b0 } input, textarea, iframe { width: 900px; height: 60px; border-color: grey }
</style>`;

const signInPage = `${style}<h1>Sign in</h1>
<label>Key <input id="key"></label><br><label>Again <textarea id="again"></textarea></label>
<button>Send</button><p id="shown"></p><p id="split"></p><p id="host"></p><p id="drawn"></p><input id="copy">
<script>
  document.querySelector('button').onclick = async () => {
    const { value } = key;
    const query = '?key=' + encodeURIComponent(value);
    console.error('Bad key ' + value, { value });
    console.log(JSON.stringify({ value }), btoa('key=' + value));
    setTimeout(() => { throw new Error(value); });
    localStorage.key = document.title = copy.value = shown.dataset.key = drawn.dataset.key = value;
    split.append(value.slice(0, 9), Object.assign(document.createElement('b'), { textContent: value.slice(9) }));
    host.attachShadow({ mode: 'open' }).append(value);
    const frame = document.createElement('iframe');
    frame.src = '//localhost:' + location.port + '/show' + query;
    document.body.append(frame);
    await new Promise((resolve) => (frame.onload = resolve));
    await fetch('/echo' + query, { method: 'POST', body: JSON.stringify({ value }), headers: { authorization: 'Basic ' + btoa('ada:' + value) } });
    await fetch('/echo', { method: 'POST', body: new URLSearchParams({ value }), headers: { authorization: 'Bearer ' + ['${token.slice(0, 4)}', '${token.slice(4)}'].join('') } });
    alert(value);
    shown.textContent = value;
    open('/show' + query);
  };
</script>`;

export const echoingPage = `<label>Logged <input type="password" oninput="console.warn('Too weak: ' + value)"></label>
<label>Sent <input type="password" oninput="fetch('/echo', { method: 'POST', body: JSON.stringify({ value }) })"></label>
<label>Searched <input oninput="fetch('/echo?q=' + encodeURIComponent(value))"></label>
<label>Short <input maxlength="12"></label><label>Quiet <input type="password"></label>`;

/** Nothing in its markup but the type says which fields take a password. */
const passwordPage = `${style}<h1>Sign in</h1>
<input id="a" type="password"><input id="b" type="password"><input id="c" type="password">
<input id="d" autocomplete="current-password"><p id="host"></p><p id="said"></p>
<iframe srcdoc='<input id="f" type="password">'></iframe>
<button id="show" onclick="c.type = 'text'">Show</button><button id="send">Send</button>
<script>
  host.attachShadow({ mode: 'open' }).innerHTML = '<input id="e" type="password">';
  a.onkeydown = b.onkeydown = ({ key }) => {
    console.warn('Pressed <' + key + '>');
    fetch('/key?is=' + encodeURIComponent(key));
    fetch('/key', { method: 'POST', body: 'Pressed <' + key + '>' });
  };
  send.onclick = async () => {
    const { value } = a;
    const { refresh_token } = await (await fetch('/refresh')).json();
    await fetch('/files/' + refresh_token);
    const zipped = new Blob([value]).stream().pipeThrough(new CompressionStream('gzip'));
    await fetch('/upload', { method: 'POST', body: await new Response(zipped).arrayBuffer() });
    await (await fetch('/wide', { method: 'POST', body: value })).arrayBuffer();
    console.error('Refused ' + value);
    said.append(Object.assign(document.createElement('label'), { textContent: 'Refused ' }), value);
  };
</script>`;

/** Writes passwords into its steps, and uses a token in addresses. It fails before its last step. */
export const passwordTest = {
  name: 'Planted password',
  steps: [
    { type: 'request', url: '/token', jsonPath: 'access_token', as: 'granted' },
    { type: 'goto', url: '/passwords?access_token={{granted}}' },
    { type: 'fill', target: { css: '#a' }, value: plantedPassword },
    ...Array.from('Hy2otter', (key) => ({ type: 'press', target: { css: '#b' }, key })),
    { type: 'click', target: { css: '#show' } },
    { type: 'type', target: { css: '#c' }, value: `${words[0]}-c` },
    { type: 'fill', target: { css: '#d' }, value: `${words[0]}-d` },
    { type: 'fill', target: { css: '#e' }, value: `${words[1]}-e` },
    { type: 'fill', target: { css: '#f', frame: { css: 'iframe' } }, value: `${words[1]}-f` },
    { type: 'click', target: { css: '#send' } },
    { type: 'assertText', target: { css: '#said' }, value: 'Refused' },
    {
      type: 'assertValue',
      target: { css: '#d' },
      value: `${words[2]}-d`,
      timeoutMs: 200,
      allowFail: true,
    },
    { type: 'assertURL', value: '/home', timeoutMs: 200, allowFail: true },
    { type: 'assertText', target: { css: '#said' }, value: 'Welcome', timeoutMs: 200 },
    { type: 'fill', target: { css: '#never' }, value: `${words[2]}-never` },
  ],
};

/** A site that logs, sends and shows whatever is typed into it. */
export function serveLeakySite() {
  return serveSite({
    '/': (_request, response) => response.setHeader('set-cookie', `sid=${cookie}`).end(signInPage),
    '/keys': (_request, response) => response.end(`<!doctype html>${echoingPage}`),
    '/passwords': passwordPage,
    '/token': JSON.stringify({ access_token: accessToken }),
    '/refresh': (_request, response) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ refresh_token: pageToken })),
    '/wide': (_request, response, body) =>
      response
        .setHeader('content-type', 'text/plain; charset=utf-16le')
        .end(Buffer.from(body, 'utf16le')),
    '/echo': (_request, response, body) =>
      response.setHeader('content-type', 'application/json').end(body),
    '/show': (request, response) => {
      const key = new URL(request.url!, 'http://site').searchParams.get('key')!;
      response.end(
        `${style}<div>${key.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</div><h1>Shown</h1>`,
      );
    },
  });
}

/** Needs the secret KEY. It fails at its last step, with the secret in what it found. */
export const leakyTest = {
  name: 'Planted secret',
  steps: [
    { type: 'goto', url: '/' },
    { type: 'fill', target: { css: '#key' }, value: '{{secret.KEY}}' },
    { type: 'type', target: { css: '#again' }, value: '{{secret.KEY}}' },
    { type: 'click', target: { role: 'button', name: 'Send' } },
    { type: 'assertText', target: { css: '#shown' }, value: '{{secret.KEY}}' },
    {
      type: 'request',
      url: '/echo',
      json: { key: '{{secret.KEY}}' },
      headers: { 'x-key': '{{secret.KEY}}' },
      allowFail: true,
    },
    { type: 'assertTitle', value: 'Another', timeoutMs: 300, allowFail: true },
    { type: 'switchTab', url: '/show' },
    { type: 'assertVisible', target: { role: 'heading' } },
    { type: 'assertText', target: { css: 'div' }, value: 'Welcome', timeoutMs: 500 },
  ],
};

/** How the page of passwords logs and sends one key, and how a step or a trace would name one. */
const singleKey = /pressed <\w>|\/key\?is=\w\b|"name":"is","value":"\w"|press \w in|"key":"\w"/;

function withBase64Decoded(text: string): string {
  const runs = text.match(/[\w+/-]{12,}/g) ?? [];
  const decoded = runs.flatMap((run) =>
    [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64').toString('latin1')),
  );
  return [text, ...decoded].join('\n').toLowerCase();
}

/** Names each place in this content with a part of the secret, the cookie or the token. It opens zips. */
export function leaksIn(name: string, content: Buffer | string): string[] {
  const bytes = Buffer.from(content);
  if (bytes.subarray(0, 4).toString('latin1') === 'PK\x03\x04')
    return Object.entries(unzipSync(bytes)).flatMap(([inner, data]) =>
      leaksIn(`${name}/${inner}`, Buffer.from(data)),
    );
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return leaksIn(name, Buffer.from(gunzipSync(bytes)));
  const text = withBase64Decoded(bytes.toString('latin1').replaceAll('\0', ''));
  const places = [...words, cookie, token, accessToken, pageToken, 'Hy2ot'].map((word) =>
    text.indexOf(word.toLowerCase()),
  );
  return [...places, text.search(singleKey)].flatMap((at) =>
    at < 0 ? [] : `${name}: ${text.slice(Math.max(0, at - 80), at + 40)}`,
  );
}

export function leaksInFolder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .flatMap((name) => leaksIn(name, readFileSync(join(folder, name))));
}

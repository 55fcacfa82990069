import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import type { Colour } from './pixels.ts';
import { serveSite } from './site.ts';

// No escaping changes these words, so the search needs no knowledge of how the product redacts.
const words = ['Zq7plum', 'Xk4heron', 'Wv9lantern'];
export const plantedSecret = `${words[0]} "${words[1]}"&<é>/${words[2]}+`;
const cookie = 'Cj3sessionvalue';
const token = 'Tb5bearervalue';

/** The site writes the secret in blue and nothing else, and other text in green. */
export const secretInk: Colour = (red, green, blue) => blue > 130 && red < 60 && green < 60;
export const otherInk: Colour = (red, green, blue) => green > 130 && red < 90 && blue < 90;

const style = `<!doctype html><style>
  body, input, textarea, button { font: bold 28px sans-serif; color: #00f; caret-color: transparent }
  h1, button, label { color: #0b0 } input, textarea, iframe { width: 900px; height: 60px; border-color: grey }
</style>`;

const signInPage = `${style}<h1>Sign in</h1>
<label>Key <input id="key"></label><br><label>Again <textarea id="again"></textarea></label>
<button>Send</button><p id="shown"></p><p id="split"></p><p id="host"></p><input id="copy">
<script>
  document.querySelector('button').onclick = async () => {
    const { value } = key;
    const query = '?key=' + encodeURIComponent(value);
    console.error('Bad key ' + value, { value });
    console.log(JSON.stringify({ value }), btoa('key=' + value));
    setTimeout(() => { throw new Error(value); });
    localStorage.key = document.title = copy.value = shown.dataset.key = value;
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

/** A site that logs, sends and shows whatever is typed into it. */
export function serveLeakySite() {
  return serveSite({
    '/': (_request, response) => response.setHeader('set-cookie', `sid=${cookie}`).end(signInPage),
    '/keys': (_request, response) => response.end(`<!doctype html>${echoingPage}`),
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
  const text = withBase64Decoded(bytes.toString('latin1'));
  return [...words, cookie, token].flatMap((word) => {
    const at = text.indexOf(word.toLowerCase());
    return at < 0 ? [] : `${name}: ${text.slice(Math.max(0, at - 80), at + 40)}`;
  });
}

export function leaksInFolder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .flatMap((name) => leaksIn(name, readFileSync(join(folder, name))));
}

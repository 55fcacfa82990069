import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isMissing } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';

/** These are installed in this folder only. */
export const client = createRequire(import.meta.url);
export const lacksClient = (name: string) =>
  isMissing(name, existsSync(join(import.meta.dirname, 'node_modules', name)));

export const password = 'tr0ub4dor-horse';

const shop = `<!doctype html><title>Shop</title>
<label>Name <input id="name"></label>
<label>Password <input id="password" type="password"></label>
<input id="file" type="file"> <a id="receipt" href="/receipt">Receipt</a>
<button id="order">Order</button> <p id="said">Nothing yet</p>
<script>
  const field = (id) => document.getElementById(id);
  order.onclick = async () => {
    console.error('Low on stock, says ' + field('password').value);
    await fetch('/order?as=' + field('password').value, { method: 'POST' });
    said.textContent = ['Thanks', field('name').value, await file.files[0]?.text()].join(' ').trim();
  };
</script>`;

export const serveShop = () =>
  serveSite({
    '/': shop,
    '/receipt': (_request, response) =>
      response
        .setHeader('content-type', 'application/octet-stream')
        .setHeader('content-disposition', 'attachment; filename=receipt.txt')
        .end('One teapot'),
  });

/** The hub's address, with a token as its password. */
export const hubUrl = ({ url, token }) => `${url.replace('://', `://ci:${token}@`)}/wd/hub`;

/** It has Appium's client, and with that Selenium's. */
export const python = join(import.meta.dirname, '../../.cache/tools/appium/bin/python');

/** Each flow is a program of its own, as a user would write it. Gives the last line that it prints. */
export async function runProgram(api, program: string, args: string[], env: object) {
  const { stdout } = await promisify(execFile)(program, args, {
    cwd: join(import.meta.dirname, 'flows'),
    env: { ...process.env, HUB: hubUrl(api), ...env },
  });
  return stdout.trim().split('\n').at(-1);
}

/** Speaks WebDriver with no client in between. */
export function hubAt({ url, token }: { url: string; token?: string }) {
  async function call(method: string, path: string, body?: object) {
    const response = await fetch(`${url}/wd/hub${path}`, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: method === 'POST' ? JSON.stringify(body ?? {}) : undefined,
    });
    return { status: response.status, value: (await response.json()).value };
  }
  const create = (alwaysMatch: object) =>
    call('POST', '/session', { capabilities: { alwaysMatch } });
  async function open(capabilities: object = {}) {
    const { status, value } = await create(capabilities);
    if (status !== 200) throw new Error(value.message);
    const send = (method: string, path = '', body?: object) =>
      call(method, `/session/${value.sessionId}${path}`, body);
    onTestFinished(async () => {
      await send('DELETE');
    });
    return {
      id: value.sessionId,
      capabilities: value.capabilities,
      send,
      run: async (script: string, ...args: unknown[]) =>
        (await send('POST', '/execute/sync', { script, args })).value,
      find: async (css: string) =>
        Object.values(
          (await send('POST', '/element', { using: 'css selector', value: css })).value,
        )[0],
    };
  }
  return { call, create, open };
}

/** A CDP or BiDi socket. `send` gives the whole reply. */
export async function connect(url: string, headers = {}) {
  const socket = new WebSocket(url, { headers });
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  const waiting = new Map();
  const events = [];
  socket.on('message', (data: Buffer) => {
    const message = JSON.parse(String(data));
    if (waiting.has(message.id)) waiting.get(message.id)(message);
    else events.push(message);
  });
  const send = (method: string, params = {}, sessionId?: string) =>
    new Promise<any>((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method, params, sessionId }));
    });
  return { socket, events, send };
}

export const runnerOffers = (api, engine: string) =>
  vi.waitUntil(
    async () => JSON.stringify(await api.get('/runners')).includes(`"${engine}"`),
    120_000,
  );

export async function runNamed(api, name: string) {
  const { runs } = await api.get(`/runner-tasks?search=${encodeURIComponent(name)}`);
  return api.verdict(runs[0].id);
}

export const artifactOf = async (api, run, name: string) =>
  (await api.call('GET', run.artifacts.find((artifact) => artifact.name === name).url)).bytes;

import type { Api } from '@matinee/testing/api';
// What one namespace can send that might hold up another. A test and a benchmark run each beside a bystander.
import { zipSync } from 'fflate';
import { type App, waitAtGate } from './app.ts';
import type { Platform } from './platform.ts';
import { descendantsOf } from './processes.ts';

export const heavyPages = {
  '/picture': `<script>
    const length = Number(location.search.slice(1));
    fetch('/' + 'a'.repeat(length) + '.gif').then(() => (document.title = 'Fetched'));
  </script>`,
  '/upload': `<input type="file" multiple aria-label="Files"
    onchange="document.title = [...this.files].map(({ size }) => size).join(' and ')">`,
  '/chatter': `<button onclick="
    for (let line = 0; line < location.search.slice(1); line++) console.log('Line', line, 'of a chatty page');
    document.title = 'Logged'">Log</button>`,
};

interface Scene {
  /** An editor of the namespace that sends the input. */
  api: Api;
  app: App;
  platform: Platform;
}

const visit = (url: string) => ({ type: 'goto', url });
const titled = (value: string) => ({ type: 'assertTitle', value });
const run = ({ api, app }: Scene, steps: object[], fields = {}) =>
  api.run({ baseUrl: app.url, timeoutMs: 100_000, steps, ...fields });

const underRule = (urlPattern: string) => (scene: Scene, length: number) =>
  run(scene, [visit(`/picture?${length}`), titled('Fetched')], {
    networkRules: [{ urlPattern, action: 'block' }],
  });

/** `size` is ten times what is usual. Each resolves with what came of the input. */
export const heavyInputs = {
  'a package with a long YAML list': {
    size: 4_900_000,
    unit: 'items',
    send({ api }: Scene, items: number) {
      const manifest = { format: 1, tests: [{ path: 'a.test.yaml', folder: '' }], files: [] };
      const archive = zipSync({
        'matinee-package.json': Buffer.from(JSON.stringify(manifest)),
        'a.test.yaml': Buffer.from(`name: A\nsteps: [${'1,'.repeat(items)}1]\n`),
      });
      return api.call('POST', '/ui-packages/import?dryRun=true', Buffer.from(archive));
    },
  },
  'a run of many rows and 200 steps, then cancelled': {
    size: 10_000,
    unit: 'rows',
    async send({ api, app }: Scene, count: number) {
      const taskId = await api.queue({
        baseUrl: app.url,
        steps: [visit('/'), ...Array.from({ length: 199 }, () => visit('/row/{{n}}'))],
        rows: Array.from({ length: count }, (_unused, n) => ({ n: String(n) })),
      });
      await api.post(`/runner-tasks/${taskId}/cancel`);
      return api.verdict(taskId);
    },
  },
  'a run of very many steps, then read': {
    size: 190_000,
    unit: 'steps',
    send(scene: Scene, count: number) {
      const skipped = { type: 'wait', ms: 1, disabled: true };
      const steps = Array.from({ length: 1000 }, () => skipped);
      return run(scene, [visit('/'), { type: 'repeat', times: count / 1000, steps }]);
    },
  },
  'a glob with many stars': {
    size: 10_000,
    unit: 'characters of address',
    send: underRule('**/*a*a*a*a*a*a*a*a*a*a*.png'),
  },
  'a regular expression that backtracks': {
    size: 10_000,
    unit: 'characters of address',
    send: underRule(String.raw`/(\w+)+\.png$/`),
  },
  'an upload of two large files': {
    size: 40_000_000,
    unit: 'bytes each',
    async send(scene: Scene, bytes: number) {
      const store = (fill: string) =>
        scene.api.post(`/ui-files?name=${fill}.bin`, Buffer.alloc(bytes, fill));
      const files = [(await store('a')).id, (await store('b')).id];
      return run(scene, [
        visit('/upload'),
        { type: 'upload', target: { label: 'Files' }, files },
        titled(`${bytes} and ${bytes}`),
      ]);
    },
  },
  'a page that logs many lines': {
    size: 500_000,
    unit: 'lines',
    send: (scene: Scene, lines: number) =>
      run(scene, [visit(`/chatter?${lines}`), { type: 'click', target: 'Log' }, titled('Logged')]),
  },
  'NATS killed during a live action': {
    size: 1,
    unit: 'kill',
    async send({ api, app, platform }: Scene) {
      const gate = crypto.randomUUID();
      const { sessionId } = await api.post('/live-sessions', { startUrl: app.url });
      const acting = api.call('POST', `/live-sessions/${sessionId}/action`, {
        step: waitAtGate(gate),
      });
      await app.visited(`/gate/${gate}`);
      const children = descendantsOf(platform.process.child.pid);
      process.kill(children.find(({ name }) => name === 'nats-server').pid, 'SIGKILL');
      app.open(gate);
      const reply = await acting;
      await api.delete(`/live-sessions/${sessionId}`);
      return { ...reply, visits: app.visits(`/gate/${gate}`) };
    },
  },
};

/** Starts a run that holds at a gate. The function that it gives lets the run go on, and gives its result. */
export async function startBystander(api: Api, app: App) {
  const gate = crypto.randomUUID();
  const taskId = await api.queue({
    baseUrl: app.url,
    steps: [
      { ...waitAtGate(gate), timeoutMs: 300_000 },
      visit('/'),
      { type: 'fill', target: 'Username', value: 'Ann' },
      { type: 'click', target: 'Sign in' },
      { type: 'assertText', target: { css: '#msg' }, value: 'Welcome, Ann' },
    ],
  });
  await app.visited(`/gate/${gate}`);
  return async () => {
    app.open(gate);
    return { ...(await api.verdict(taskId)), starts: app.visits(`/gate/${gate}`) };
  };
}

export async function editorOf(api: Api, namespace: string) {
  await api.post('/namespaces', { name: namespace });
  return api.as('editor', { namespace });
}

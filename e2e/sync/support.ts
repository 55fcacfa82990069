import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { type App, serveApp } from '../platform/support/app.ts';
import type { useStudio } from '../studio/support/studio.ts';
import { runMatinee } from '../support/cli.ts';

const page = `<!doctype html><title>Till</title><input type="file" aria-label="Receipt"><button>Pay</button><p></p>
<script>
  document.querySelector('button').onclick = async () => {
    const [file] = document.querySelector('input').files;
    document.querySelector('p').textContent = file.name + ': ' + (await file.text());
  };
</script>`;

export function startTeams(studio: ReturnType<typeof useStudio>) {
  let app: App;
  beforeAll(async () => void (app = await serveApp({ '/till': page })));
  afterAll(() => app.close());

  /** A namespace of its own, and the command line as its editor. */
  async function team(namespace: string) {
    await studio.platform.api.post('/namespaces', { name: namespace });
    const api = await studio.platform.api.as('editor', { namespace });
    const cli = (cwd: string, ...args: string[]) =>
      runMatinee([...args, '--server', api.url], { cwd, env: { MATINEE_TOKEN: api.token } });
    const upload = async (name: string, text: string) =>
      (await api.post(`/ui-files?name=${encodeURIComponent(name)}`, Buffer.from(text))).id;
    const save = (test: object) => api.post('/ui-tests', { steps: [{ type: 'reload' }], ...test });
    const edit = async (id: string, change: object) =>
      api.put(`/ui-tests/${id}`, { ...(await api.get(`/ui-tests/${id}`)), ...change });

    /** A test with a sub-flow in another folder, an upload and rows. */
    async function shop() {
      const open = await save({
        name: 'Open the till',
        folder: 'Flows',
        baseUrl: app.url,
        steps: [{ type: 'goto', url: '/till' }],
      });
      const pay = await save({
        name: 'Pay',
        folder: 'Shop/Till',
        baseUrl: app.url,
        allowErrors: ['**/log'],
        rows: await upload('words.csv', 'word\npaid\nfull\n'),
        steps: [
          { type: 'use', test: open.id },
          {
            type: 'upload',
            target: { label: 'Receipt' },
            files: [await upload('a.test.yaml', 'paid in full')],
          },
          { type: 'click', target: { role: 'button', name: 'Pay' } },
          { type: 'assertText', target: { css: 'p' }, value: 'a.test.yaml: paid in full' },
          { type: 'assertText', target: { css: 'p' }, value: '{{word}}' },
        ],
      });
      return { open, pay };
    }
    const run = async (id: string) =>
      api.verdict((await api.post(`/ui-tests/${id}/run`, { recordVideo: false })).taskId);
    return {
      api,
      cli,
      upload,
      save,
      edit,
      shop,
      run,
      contents: () => api.get('/ui-tests/contents'),
    };
  }
  return team;
}

/** Every file below a folder, with its content and the time that it was written. */
export function filesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    files
      .toSorted()
      .map((file) => [
        relative(folder, file),
        [readFileSync(file, 'utf8'), statSync(file).mtimeMs],
      ]),
  );
}

import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Api } from '@matinee/testing/api';
import getPort from 'get-port';
import { expect } from 'vitest';
import { serveTodoMvc } from '../../examples/todomvc/serve.js';
import { pairPhone, wav } from '../../services/companion/test/phone.ts';
import { serveApp } from '../platform/support/app.ts';
import { checkout, scratchFolder } from '../support/cli.ts';
import { type Page, pages, read } from './pages.ts';

const scriptOf = ({ blocks }: Page) =>
  blocks.flatMap(({ marks, content }) => (marks.includes('run') ? content : [])).join('\n');
export const pagesToRun = pages.filter(scriptOf);

/** What the pages take for granted: a saved test, a paired phone with a clip, and a branch to promote. */
async function furnish(api: Api, baseUrl: string, script: string) {
  const steps = [{ type: 'goto', url: '/' }];
  if (script.includes('/promote'))
    await api.run({ baseUrl, steps }, { branch: 'new-header', visualMode: 'warn' });
  return {
    ID: (await api.post('/ui-tests', { name: 'Home', tags: ['smoke'], baseUrl, steps })).id,
    PHONE: (await pairPhone(api)).id,
    CLIP: (await api.post('/companion/clips?name=hello.wav', wav())).id,
  };
}

/** Runs a page's `sh run` blocks as one script, in a namespace and a folder of its own. */
export async function expectExamplesToWork(page: Page, admin: Api) {
  const namespace = page.path.toLowerCase().replaceAll(/\W/g, '-');
  await admin.post('/namespaces', { name: namespace });
  const api = await admin.as('admin', { namespace });
  const servesTodoMvc = scriptOf(page).includes('serve.js &');
  const app = await serveApp({ '/': '<h1 id="main">Shop</h1>' });
  const todoMvc = await serveTodoMvc();
  const todoPort = servesTodoMvc ? String(await getPort()) : new URL(todoMvc.url).port;

  const local = (text: string) =>
    text
      .replaceAll(/https:\/\/matinee\.example\.com|(http:\/\/)?localhost:5770/g, api.url)
      .replaceAll(/https:\/\/shop\.test|http:\/\/localhost:3000/g, app.url)
      .replaceAll(/\b5780\b/g, todoPort);
  const script = local(scriptOf(page))
    .replaceAll('MATINEE_TOKEN=…', `MATINEE_TOKEN=${api.token}`)
    // A person takes a moment to type the next line.
    .replace(
      'serve.js &',
      `$& until curl -o /dev/null 127.0.0.1:${todoPort}/react/; do kill -0 $!; sleep 0.1; done`,
    );
  expect(script.match(/https?:\/\/(?!127\.0\.0\.1:)\S+/g)).toBeNull();

  const example = readdirSync(join(checkout, 'examples/todomvc')).map(
    (name) => `examples/todomvc/${name}`,
  );
  const shown = page.blocks.flatMap(({ marks, content }) =>
    marks.filter((mark) => mark.startsWith('file=')).map((mark) => [mark.slice(5), content]),
  );
  using folder = scratchFolder({
    ...Object.fromEntries([...example.map((path) => [path, local(read(path))]), ...shown]),
    'package.json': { type: 'module' },
    '.curlrc': 'fail-with-body\nsilent\nshow-error\nnoproxy = "*"\n',
    '.git-config': '[user]\nname = Test\nemail = test@example.com\n',
  });
  const bin = join(folder.path, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(join(checkout, 'bin/matinee.js'), join(bin, 'matinee'));
  for (const name of ['todomvc', '@fastify'])
    symlinkSync(join(checkout, 'node_modules', name), join(bin, '..', name));

  try {
    const { stdout } = await promisify(execFile)(
      'bash',
      ['-euo', 'pipefail', '-c', `trap 'jobs -p | xargs -r kill' EXIT\ngit init -q\n${script}`],
      {
        cwd: folder.path,
        env: {
          // Under a git hook, these would send an example's commit to the real repository.
          ...Object.fromEntries(
            Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')),
          ),
          ...(await furnish(api, app.url, script)),
          PATH: `${bin}:${process.env.PATH}`,
          CURL_HOME: folder.path,
          GIT_CONFIG_GLOBAL: join(folder.path, '.git-config'),
          npm_config_offline: 'true',
          MATINEE_URL: api.url,
          MATINEE_TOKEN: api.token,
          MATINEE_ADMIN_TOKEN: api.token,
        },
      },
    ).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    for (const printed of script.match(/(?<=# prints ).*/g) ?? [])
      expect(stdout).toContain(printed);
  } finally {
    app.close();
    todoMvc.close();
  }
}

// The apps that the flows run on. Each gives its `url`, and `close`.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import send from '@fastify/send';
import { serveNodeRed, servePages } from '../../e2e/apps/serve.js';

const here = import.meta.dirname;
const tiddlyWiki = join(here, 'node_modules/tiddlywiki');

async function serveFolder(root, index, calls = {}) {
  const server = createServer(async (request, response) => {
    const [path] = request.url.split('?');
    if (path in calls) return void request.resume().on('end', () => response.end(calls[path]));
    const { statusCode, headers, stream } = await send(request, path, { root, index });
    stream.pipe(response.writeHead(statusCode, headers));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

export function installApps() {
  if (spawnSync('npm', ['ls'], { cwd: here }).status !== 0)
    execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: here });
}

export const realApps = {
  'swagger-ui': () => servePages(),
  'node-red': () => serveNodeRed(),
  /** The empty edition, which is one file and saves nothing on a server. */
  tiddlywiki() {
    const output = join(tiddlyWiki, 'output');
    const build = ['tiddlywiki.js', 'editions/empty', '--output', output, '--build', 'index'];
    execFileSync(process.execPath, build, { cwd: tiddlyWiki });
    return serveFolder(output, 'index.html');
  },
  'json-editor': () => serveFolder(here),
};

/** These show what a new app can expect. Only the warm tab's limit on documents was tuned on one. */
export const heldBackApps = {
  'svg-edit': () => serveFolder(join(here, 'node_modules/svgedit/dist/editor'), 'index.html'),
  bpmn: () => serveFolder(here),
};

export const toyApps = {
  seats: () => serveFolder(here, 'seats.html', { '/show': 'The Tempest', '/book': '' }),
};

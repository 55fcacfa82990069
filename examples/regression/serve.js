// Serves Node-RED, Swagger UI and the API that it describes, on loopback:
// node examples/regression/serve.js [PORT] [FOLDER WITH BOTH PACKAGES INSTALLED]
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import send from '@fastify/send';
import { answerLibrary } from './app/library.js';

const here = import.meta.dirname;
const [port = 5783, packages = join(here, '../../e2e/apps')] = process.argv.slice(2);
const require = createRequire(resolve(packages, 'package.json'));
const nodeRed = require('node-red');
const swaggerUi = dirname(require.resolve('swagger-ui-dist/package.json'));

async function sendFile(request, response, root, path) {
  const { statusCode, headers, stream } = await send(request, path, { root });
  stream.pipe(response.writeHead(statusCode, headers));
}

const server = createServer((request, response) => {
  const [, folder, path] = /^(\/[^/?]*)([^?]*)/.exec(request.url);
  if (folder === '/api') void answerLibrary(request, response);
  else if (folder === '/docs') void sendFile(request, response, join(here, 'app/docs'), path);
  else if (folder === '/swagger-ui') void sendFile(request, response, swaggerUi, path);
  else nodeRed.httpAdmin(request, response);
});

const userDir = mkdtempSync(join(tmpdir(), 'node-red-'));
process.once('exit', () => rmSync(userDir, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());

const admin = { username: 'admin', permissions: '*' };
nodeRed.init(server, {
  userDir,
  flowFile: 'flows.json',
  httpAdminRoot: '/',
  httpNodeRoot: false,
  credentialSecret: false,
  adminAuth: {
    type: 'credentials',
    users: async (name) => (name === admin.username ? admin : null),
    authenticate: async (name, password) =>
      name === admin.username && password === 'wire-it-up' ? admin : null,
  },
  logging: { console: { level: 'error' } },
  // It asks nothing of the internet.
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, codeEditor: { lib: 'ace' }, palette: { catalogues: [] } },
});
await nodeRed.start();
await once(server.listen(Number(port), '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}`;
console.log(`Node-RED is at ${url} (admin, wire-it-up), and Swagger UI at ${url}/docs/`);

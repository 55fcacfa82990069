// Serves the TodoMVC builds from npm on loopback: node examples/todomvc/serve.js [PORT]
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import send from '@fastify/send';

const todomvc = dirname(createRequire(import.meta.url).resolve('todomvc/package.json'));
const root = join(todomvc, 'examples');

/** Each build is a folder under `url`, such as `/react/`. Port 0 takes a free one. */
export async function serveTodoMvc(port = 0) {
  const server = createServer((request, response) => {
    void send(request, request.url.split('?')[0], { root }).then(
      ({ statusCode, headers, stream }) => stream.pipe(response.writeHead(statusCode, headers)),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

if (process.argv[1] === import.meta.filename) {
  const { url } = await serveTodoMvc(Number(process.argv[2] ?? 5780));
  console.log(`TodoMVC is at ${url}/react/`);
}

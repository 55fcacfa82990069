import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const signIn = `<!doctype html><html lang="en"><title>Sign in</title>
<label>Username <input data-testid="user"></label>
<label>Password <input type="password"></label>
<button id="login">Sign in</button>
<p id="msg">Who are you?</p>
<script>
  login.onclick = () => {
    const user = document.querySelector('input').value;
    msg.textContent = 'Welcome, ' + user;
    document.cookie = 'user=' + user;
  };
</script>`;

/** A small app under test. `/hit/NAME` counts its visits, and `/gate/NAME` answers once it is opened. */
export async function serveApp(pages: Record<string, string> = {}, host = '127.0.0.1') {
  const requests: { url: string; body: string; headers: object }[] = [];
  const arrivals = new EventEmitter();
  const gates = new Map<string, { opened: Promise<void>; open: () => void }>();
  const gate = (name: string) => {
    if (!gates.has(name)) {
      let open;
      gates.set(name, { opened: new Promise((resolve) => (open = resolve)), open: () => open() });
    }
    return gates.get(name)!;
  };

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://app');
    requests.push({
      url: request.url!,
      headers: request.headers,
      body: await text(request).catch(() => ''),
    });
    arrivals.emit(request.url!);
    if (pathname.startsWith('/gate/')) await gate(pathname.slice(6)).opened;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      pages[pathname] ??
        (pathname === '/'
          ? signIn
          : `<title>${pathname}</title><p id="cookie">${request.headers.cookie ?? 'none'}</p>`),
    );
  });
  await once(server.listen(0, host), 'listening');

  return {
    url: `http://${host}:${server.address().port}`,
    requests,
    visits: (path: string) => requests.filter(({ url }) => url === path).length,
    visited: async (path: string) =>
      requests.some(({ url }) => url === path) || once(arrivals, path),
    open: (name: string) => gate(name).open(),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
export type App = Awaited<ReturnType<typeof serveApp>>;

/** A step that holds its run until the app's gate of this name is opened. */
export const waitAtGate = (name: string) => ({
  type: 'goto',
  url: `/gate/${name}`,
  timeoutMs: 110_000,
});

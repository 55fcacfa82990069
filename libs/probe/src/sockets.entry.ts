// Runs in the page's own world, and reports its WebSockets, in engines that tell nothing of them.
import { socketsBinding } from './protocol.ts';

const { stringify } = JSON;
const decoder = new TextDecoder();

function report(event: object): void {
  const binding = Reflect.get(globalThis, socketsBinding) as (json: string) => unknown;
  void binding(stringify(event));
}

function reportMessage(kind: 'sent' | 'received', { url }: WebSocket, data: unknown): void {
  if (data instanceof Blob) return void data.text().then((text) => report({ kind, url, text }));
  const isBinary = data instanceof ArrayBuffer || ArrayBuffer.isView(data);
  report({ kind, url, text: isBinary ? decoder.decode(data as ArrayBuffer) : String(data) });
}

function onConstruct(name: string, notice: (made: WebSocket) => void): void {
  const original = Reflect.get(globalThis, name) as typeof WebSocket | undefined;
  if (!original) return;
  const watched = new Proxy(original, {
    construct(target, given, subclass) {
      const made = Reflect.construct(target, given, subclass) as WebSocket;
      notice(made);
      return made;
    },
  });
  Reflect.set(globalThis, name, watched);
}

const send = Reflect.get(WebSocket.prototype, 'send');
WebSocket.prototype.send = function (data): void {
  const isOpen = this.readyState === WebSocket.OPEN;
  send.call(this, data);
  if (isOpen) reportMessage('sent', this, data);
};

onConstruct('WebSocket', (socket) => {
  report({ kind: 'opened', url: socket.url });
  socket.addEventListener('message', ({ data }) => reportMessage('received', socket, data));
});
for (const name of ['Worker', 'SharedWorker']) onConstruct(name, () => report({ kind: 'unseen' }));

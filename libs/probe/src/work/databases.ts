// An app that keeps its data in the browser loads it from IndexedDB, as another does from its server.
import { begin, causeAfter, end, enter } from './causes.ts';
import { wrap } from './wrap.ts';

const { apply } = Reflect;
const listen = Reflect.get(EventTarget.prototype, 'addEventListener');

const loopMs = 1000;
const label = 'a call to IndexedDB';

function track(owner: object | undefined, name: string, endings: string[]): void {
  wrap(owner, name, (call, given) => {
    const request = call(...given);
    const work = begin({
      kind: 'read',
      label,
      signature: label,
      isLoop: ({ spentMs }) => spentMs >= loopMs,
    });
    function finish(): void {
      end(work);
      enter(causeAfter(work));
    }
    for (const type of endings) apply(listen, request, [type, finish]);
    return request;
  });
}

export function trackDatabases(): void {
  track(globalThis.IDBFactory?.prototype, 'open', ['success', 'error', 'blocked']);
  track(globalThis.IDBDatabase?.prototype, 'transaction', ['complete', 'abort']);
}

import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort } from 'node:worker_threads';
import { type Case, judge, type ReadRows } from './judge.ts';
import type { Pixels } from './pixels.ts';

parentPort?.on('message', ({ given, reply }: { given: Case; reply: MessagePort }) => {
  const read: ReadRows = async (side, rows) => {
    const { port1: inbox, port2: port } = new MessageChannel();
    reply.postMessage({ wanted: { side, rows, port } }, [port]);
    const [pixels] = (await once(inbox, 'message')) as [Pixels];
    inbox.close();
    return pixels;
  };
  judge(given, read).then(
    (judgement) => reply.postMessage({ judgement }),
    (error: unknown) => reply.postMessage({ error }),
  );
});

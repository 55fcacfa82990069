import { type MessagePort, parentPort } from 'node:worker_threads';
import { type Case, judge } from './judge.ts';

parentPort?.on('message', ({ given, reply }: { given: Case; reply: MessagePort }) => {
  const judgement = judge(given);
  const buffer = judgement.picture?.data.buffer as ArrayBuffer | undefined;
  reply.postMessage(judgement, buffer ? [buffer] : []);
});

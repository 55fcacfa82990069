import type { AgentMessage, NumberedMessage } from './protocol.ts';

// Taken before the page can replace them.
const { stringify } = JSON;
const send = fetch.bind(globalThis);
const soon = queueMicrotask.bind(globalThis);

const maxWaiting = 1000;
const maxKeptAlive = 20_000;

export const documentId = Math.random().toString(36).slice(2);

/** Where the driver's proxy served this script from. Without one, letters wait to be collected. */
let postbox: string | undefined;
const waiting: Record<number, string> = {};
let [received, posted, count] = [0, 0, 0];

export function acknowledge(upTo: number): void {
  while (received < Math.min(upTo, count)) delete waiting[++received];
}

export function messagesAfter(number = 0): string {
  let lines = '';
  for (let next = Math.max(number, received) + 1; next <= count; next++)
    lines += `${waiting[next]}\n`;
  return lines;
}

function post(): void {
  const [body, before, upTo] = [messagesAfter(posted), posted, count];
  posted = count;
  if (postbox === undefined || body === '') return;
  send(postbox, { method: 'POST', body, keepalive: body.length < maxKeptAlive }).then(
    ({ status }) => status === 204 && received >= before && acknowledge(upTo),
    // The page's own policy forbids it.
    () => (postbox = undefined),
  );
}

export function postTo(address: string): void {
  postbox = address;
  posted = received;
  post();
}

export function tell(message: AgentMessage): void {
  if (message.kind === 'console' && count - received > maxWaiting) return;
  count += 1;
  waiting[count] = stringify({ documentId, number: count, message } satisfies NumberedMessage);
  soon(post);
}

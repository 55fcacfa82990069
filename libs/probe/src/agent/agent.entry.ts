import { checkBuiltIns } from './built-ins.ts';
import { markDialogs, watchConsole } from './dialogs-and-console.ts';
import { watchDragging } from './dragging.ts';
import { choose, watchFiles } from './files.ts';
import { lendFocus, settleFocus, watchFocus } from './focus.ts';
import { acknowledge, documentId, messagesAfter, postTo, tell } from './messages.ts';
import { type Agent, agentGlobal, type AgentReply, type AgentRequest } from './protocol.ts';
import { leavingMs, stay, watchLeaving } from './unload.ts';

type Outcome = Pick<AgentReply, 'leavingMs' | 'thrown' | 'value'>;

const { parse, stringify } = JSON;
let last: { id: number; outcome: Promise<Outcome> } | undefined;
let interrupt: (() => void) | undefined;

async function attempt(work: () => unknown): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    return { thrown: String(error) };
  }
}

const agent: Agent = {
  serve(json, work, done) {
    const { id, args, received, stays, documentId: known } = parse(json) as AgentRequest;
    function reply(outcome: Outcome): void {
      const about = { documentId, url: location.href, letters: messagesAfter() };
      try {
        done(stringify({ ...about, ...outcome } satisfies AgentReply));
      } catch (error) {
        done(stringify({ ...about, thrown: String(error) } satisfies AgentReply));
      }
    }
    if (known === documentId) acknowledge(received);
    if (known === documentId && stays) stay();
    checkBuiltIns();
    settleFocus();
    if (last?.id !== id) {
      if (leavingMs() !== undefined) return reply({ leavingMs: leavingMs() });
      last = { id, outcome: attempt(() => work(...args)) };
    }
    interrupt = () => reply({ leavingMs: 0 });
    void last.outcome.then(reply);
  },
  bind: (name) =>
    void Reflect.set(globalThis, name, (text: string) => tell({ kind: 'binding', name, text })),
  postTo,
  settleFocus,
  lendFocus,
  choose,
};

/** WebKit's automation follows the release of any button with a click. */
function dropStrayClicks(): void {
  let button = 0;
  addEventListener('mousedown', (event) => void (button = event.button), true);
  addEventListener('keydown', () => void (button = 0), true);
  const onClick = (event: MouseEvent): void => {
    if (!event.isTrusted || button === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', onClick, true);
}

if (!Object.hasOwn(globalThis, agentGlobal)) {
  Object.defineProperty(globalThis, agentGlobal, { value: agent });
  dropStrayClicks();
  watchFocus();
  watchLeaving();
  watchFiles();
  watchDragging();
  markDialogs();
  watchConsole();
  // A page that breaks JSON breaks WebDriver too, which then couldn't come and ask.
  addEventListener('DOMContentLoaded', checkBuiltIns);
  addEventListener('pagehide', () => interrupt?.(), true);
  if (window === top) tell({ kind: 'arrived' });
}

// The driver can get here before the proxy's script tag does.
const tag = document.currentScript;
if (tag instanceof HTMLScriptElement) {
  (Reflect.get(globalThis, agentGlobal) as Agent).postTo(tag.src);
  tag.remove();
}

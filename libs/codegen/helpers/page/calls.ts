/** A function for the engine to run, with what it needs. */
export interface Call {
  id: string;
  work: string;
  given?: unknown;
  /** Names the elements that an earlier selector has kept. */
  kept?: string;
  /** Names this file's tools. Their source is sent only when the document doesn't have them yet. */
  kit: string;
  source?: string;
}

export interface CallState {
  state: 'running' | 'needsTools' | 'done' | 'failed';
  value?: unknown;
}

/** Runs calls in one document. Asking again with the same id only tells how far the call has come. */
export function callDesk(): (command: string, match: Element) => Element[] {
  const kits = new Map<string, { elementOf: (ref: string) => Element | undefined }>();
  const kept = new Map<string, Element[]>();
  const states = new Map<string, CallState>();
  const compile = (code: string): ((...given: unknown[]) => never) =>
    // oxlint-disable-next-line no-eval
    globalThis.eval(`(${code})`) as never;

  function start({ id, work, given, kept: name = '', kit, source }: Call): void {
    if (source) kits.set(kit, compile(source)());
    if (!kits.has(kit)) return;
    const end = (state: CallState['state']) => (value: unknown) =>
      states.set(id, { state, value: state === 'failed' ? String(value) : value });
    states.set(id, { state: 'running' });
    try {
      const result: unknown = compile(work)(kits.get(kit), kept.get(name) ?? [], given);
      if (result instanceof Promise) result.then(end('done'), end('failed'));
      else end('done')(result);
    } catch (error) {
      end('failed')(error);
    }
    for (const all of [states, kept])
      for (const old of all.keys()) if (all.size > 500) all.delete(old);
  }

  return (command, match) => {
    const [verb, first = '', second = ''] = command.split(' ');
    if (verb === 'keep') {
      kept
        .set(first, kept.get(first) ?? [])
        .get(first)
        ?.push(match);
      return [match];
    }
    if (verb === 'element') return [kits.get(first)?.elementOf(second) ?? []].flat();
    const call = JSON.parse(decodeURIComponent(atob(first))) as Call;
    if (!states.has(call.id)) start(call);
    // An engine can give only elements, so the answer is the text of one that isn't in the page.
    const answer = document.createElement('p');
    answer.textContent = JSON.stringify(states.get(call.id) ?? { state: 'needsTools' });
    return [answer];
  };
}

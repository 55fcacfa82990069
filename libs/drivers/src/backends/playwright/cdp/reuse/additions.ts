import type { EventEmitter } from 'node:events';
import type { BrowserContext, CDPSession, Disposable, Page } from 'playwright-core';
import { ignore } from '../../../../base/errors.ts';
import { innerContext } from '../../internals.ts';

type Listener = (...given: unknown[]) => void;

/** Gives a function that removes the listeners which are added from now on. */
function markListeners(source: object, only?: string[]): () => void {
  const emitter = source as EventEmitter;
  const list = (): [string | symbol, Listener][] =>
    (only ?? emitter.eventNames()).flatMap((name) =>
      emitter
        .listeners(name)
        .map((listener): [typeof name, Listener] => [name, listener as Listener]),
    );
  const own = new Set(list().map(([, listener]) => listener));
  return () => {
    for (const [name, listener] of list()) if (!own.has(listener)) emitter.off(name, listener);
  };
}

/** What a run's facets add to a context and its tab. They needn't know that it has to come off again. */
export class Additions {
  private readonly removals: (() => Promise<unknown>)[] = [];
  private readonly marks: (() => void)[];

  constructor(
    private readonly context: BrowserContext,
    private readonly page: Page,
  ) {
    this.marks = [
      markListeners(context),
      markListeners(page),
      markListeners(innerContext(context), ['console']),
    ];
    for (const method of ['addInitScript', 'exposeFunction', 'exposeBinding'] as const)
      this.record<Disposable>(method, (added) => added.dispose());
    // A session of a frame has gone with its frame.
    this.record<CDPSession>('newCDPSession', (cdp) => cdp.detach().catch(ignore));
  }

  async remove(): Promise<void> {
    for (const removeListeners of this.marks) removeListeners();
    await Promise.all([
      ...this.removals.splice(0).map((remove) => remove()),
      this.context.unrouteAll({ behavior: 'ignoreErrors' }),
      this.page.unrouteAll({ behavior: 'ignoreErrors' }),
    ]);
  }

  private record<Added>(method: keyof BrowserContext, remove: (added: Added) => unknown): void {
    const add = Reflect.get(this.context, method) as (...given: unknown[]) => Promise<Added>;
    Reflect.set(this.context, method, (...given: unknown[]) => {
      const adding = add.apply(this.context, given);
      this.removals.push(() => adding.then(remove, ignore));
      return adding;
    });
  }
}

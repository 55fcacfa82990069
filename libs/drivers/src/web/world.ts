import type { Probe } from '@matinee/probe';
import { causeOf, Interrupted, isDocumentGone } from '../base/errors.ts';
import type { WebTab } from './tab.ts';

/** A script of ours threw in the page. */
export class ProbeError extends Error {}

/** The probe in one frame, through all of that frame's documents. */
export abstract class World {
  /** The `<iframe>` that holds this frame. */
  host?: { world: World; ref: string };

  constructor(
    readonly tab: WebTab,
    /** Has no space in it. */
    readonly frameId: string,
  ) {}

  /** Rejects with `Interrupted` if the document goes away first. */
  call<Method extends keyof Probe>(
    method: Method,
    ...args: Parameters<Probe[Method]>
  ): Promise<Awaited<ReturnType<Probe[Method]>>> {
    const code = 'function (method, args) { return this[method](...args); }';
    return this.run(code, [method, args]) as Promise<Awaited<ReturnType<Probe[Method]>>>;
  }

  /** Calls a function in this world, with the probe as `this`. */
  run(functionDeclaration: string, args: unknown[]): Promise<unknown> {
    return this.watch(this.send(functionDeclaration, args));
  }

  /** The frame has a new document, which has no probe yet. */
  abstract forgetDocument(): void;

  /**
   * Installs the probe if this document lacks it, calls the function, awaits it and gives its result
   * as JSON would. Rejects with `ProbeError` if the function threw.
   */
  protected abstract send(functionDeclaration: string, args: unknown[]): Promise<unknown>;

  protected async watch<Value>(work: Promise<Value>): Promise<Value> {
    try {
      const answer = this.tab.whileStill(this.frameId, work);
      this.tab.expectAnswer(answer);
      return await answer;
    } catch (error) {
      if (error instanceof ProbeError || error instanceof Interrupted || !isDocumentGone(error))
        throw error;
      throw new Interrupted('the page is being replaced', { cause: causeOf(error) });
    }
  }
}

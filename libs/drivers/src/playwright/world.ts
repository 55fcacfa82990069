import { type Probe, probeGlobal, probeSource } from '@matinee/probe';
import type { CDPSession } from 'playwright-core';
import { causeOf, Interrupted, isDocumentGone } from './errors.ts';
import type { Tab } from './tab.ts';

export const worldName = 'matinee';

interface Thrown {
  text: string;
  exception?: { description?: string; value?: unknown };
}

export function messageOf({ text, exception }: Thrown): string {
  const description = exception?.description ?? JSON.stringify(exception?.value) ?? text;
  return description.split(/\n\s+at /)[0] ?? '';
}

/** The probe in one frame's isolated world. It is installed on first use in each document. */
export class World {
  /** The `<iframe>` that holds this frame. */
  host?: { world: World; ref: string };
  private probe?: Promise<string>;

  constructor(
    readonly tab: Tab,
    readonly cdp: CDPSession,
    readonly frameId: string,
  ) {}

  /** Rejects with `Interrupted` if the document goes away first. */
  async call<Method extends keyof Probe>(
    method: Method,
    ...args: Parameters<Probe[Method]>
  ): Promise<Awaited<ReturnType<Probe[Method]>>> {
    const code = 'function (method, args) { return this[method](...args); }';
    const { value } = await this.run(code, [method, args]);
    return value as Awaited<ReturnType<Probe[Method]>>;
  }

  /** The id of the frame inside an `<iframe>`. */
  async frameIdIn(ref: string): Promise<string | undefined> {
    const { objectId } = await this.run(
      'function (ref) { return this.elementOf(ref); }',
      [ref],
      false,
    );
    if (objectId === undefined) return undefined;
    const { node } = await this.watch(this.cdp.send('DOM.describeNode', { objectId }));
    return node.frameId;
  }

  /** Calls a function in this world, with the probe as `this`. */
  run(
    functionDeclaration: string,
    args: unknown[],
    returnByValue = true,
  ): Promise<{ value?: unknown; objectId?: string }> {
    const send = async (): Promise<{ value?: unknown; objectId?: string }> => {
      const probe = (this.probe ??= this.install());
      try {
        const { result, exceptionDetails } = await this.cdp.send('Runtime.callFunctionOn', {
          objectId: await probe,
          functionDeclaration,
          arguments: args.map((value) => ({ value })),
          awaitPromise: true,
          returnByValue,
        });
        if (exceptionDetails) throw new ProbeError(messageOf(exceptionDetails));
        return result;
      } catch (error) {
        if (this.probe === probe) this.forgetDocument();
        throw error;
      }
    };
    return this.watch(send());
  }

  forgetDocument(): void {
    this.probe = undefined;
  }

  private async install(): Promise<string> {
    const { executionContextId } = await this.cdp.send('Page.createIsolatedWorld', {
      frameId: this.frameId,
      worldName,
    });
    const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
      contextId: executionContextId,
      expression: `${probeSource};${probeGlobal}`,
    });
    if (exceptionDetails) throw new ProbeError(messageOf(exceptionDetails));
    return result.objectId ?? '';
  }

  private async watch<Value>(work: Promise<Value>): Promise<Value> {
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

class ProbeError extends Error {}

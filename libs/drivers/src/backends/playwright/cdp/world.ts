import { probeGlobal, probeSource } from '@matinee/probe';
import type { CDPSession } from 'playwright-core';
import { scriptThrew } from '../../../web/script.ts';
import type { WebTab } from '../../../web/tab.ts';
import { ProbeError, World } from '../../../web/world.ts';

export const worldName = 'matinee';

interface Thrown {
  text: string;
  exception?: { description?: string; value?: unknown };
}

export function messageOf({ text, exception }: Thrown): string {
  const description = exception?.description ?? JSON.stringify(exception?.value) ?? text;
  return description.split(/\n[ \t]+at /)[0] ?? '';
}

/** Straight through the protocol, which needs none of the page's built-ins and no `eval`. */
export async function evaluateIn(
  cdp: Pick<CDPSession, 'send'>,
  expression: string,
): Promise<unknown> {
  const options = {
    expression,
    awaitPromise: true,
    returnByValue: true,
    userGesture: true,
    allowUnsafeEvalBlockedByCSP: false,
  };
  const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', options);
  if (exceptionDetails) throw scriptThrew(messageOf(exceptionDetails));
  return (
    (result.value as unknown) ??
    result.unserializableValue ??
    (result.subtype === 'null' ? null : undefined)
  );
}

/** The probe in one frame's isolated world. It is installed on first use in each document. */
export class CdpWorld<Cdp extends Pick<CDPSession, 'send'> = CDPSession> extends World {
  protected readonly source: string = probeSource;
  private probe?: Promise<string>;

  constructor(
    tab: WebTab,
    readonly cdp: Cdp,
    frameId: string,
  ) {
    super(tab, frameId);
  }

  /** The id of the frame inside an `<iframe>`. */
  async frameIdIn(ref: string): Promise<string | undefined> {
    const { objectId } = await this.watch(
      this.callOnProbe('function (ref) { return this.elementOf(ref); }', [ref], false),
    );
    if (objectId === undefined) return undefined;
    const { node } = await this.watch(this.cdp.send('DOM.describeNode', { objectId }));
    return node.frameId;
  }

  forgetDocument(): void {
    this.probe = undefined;
  }

  protected async send(functionDeclaration: string, args: unknown[]): Promise<unknown> {
    return (await this.callOnProbe(functionDeclaration, args, true)).value;
  }

  private async callOnProbe(
    functionDeclaration: string,
    args: unknown[],
    returnByValue: boolean,
  ): Promise<{ value?: unknown; objectId?: string }> {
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
  }

  private async install(): Promise<string> {
    const { executionContextId } = await this.cdp.send('Page.createIsolatedWorld', {
      frameId: this.frameId,
      worldName,
    });
    const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
      contextId: executionContextId,
      expression: `${this.source};${probeGlobal}`,
    });
    if (exceptionDetails) throw new ProbeError(messageOf(exceptionDetails));
    return result.objectId ?? '';
  }
}

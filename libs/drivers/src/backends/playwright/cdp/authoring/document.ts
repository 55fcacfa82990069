import { authoringGlobal, type FrameOffset, type PageAuthoring } from '@matinee/probe';
import type { CDPSession } from 'playwright-core';
import { causeOf, ignore, Interrupted, isDocumentGone } from '../../../../base/errors.ts';
import { AuthoringDocument } from '../../../../web/authoring/document.ts';
import type { CdpTab } from '../tab.ts';
import { messageOf } from '../world.ts';

type Argument = { value: unknown } | { objectId?: string };

export class CdpDocument extends AuthoringDocument {
  constructor(
    readonly tab: CdpTab,
    readonly cdp: CDPSession,
    readonly context: { id: number; frameId: string },
    private readonly findParent: () => CdpDocument | 'none' | undefined,
  ) {
    super();
  }

  async callWithNode<Method extends 'seatOf' | 'watchFileInput'>(
    method: Method,
    backendNodeId: number,
  ): Promise<Awaited<ReturnType<PageAuthoring[Method]>>> {
    const executionContextId = this.context.id;
    const { object } = await this.cdp.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId,
    });
    return this.run<Awaited<ReturnType<PageAuthoring[Method]>>>(method, [
      { objectId: object.objectId },
    ]);
  }

  protected send(method: keyof PageAuthoring, given: unknown[]): Promise<unknown> {
    return this.run(
      method,
      given.map((value) => ({ value })),
    );
  }

  protected parent(): this | 'none' | undefined {
    return this.findParent() as this | 'none' | undefined;
  }

  protected async positionIn(parent: CdpDocument): Promise<FrameOffset> {
    const { backendNodeId } = await parent.tab.whileStill(
      parent.context.frameId,
      parent.cdp.send('DOM.getFrameOwner', { frameId: this.context.frameId }),
    );
    return (await parent.callWithNode('seatOf', backendNodeId)) as FrameOffset;
  }

  private async run<Result>(method: keyof PageAuthoring, given: Argument[]): Promise<Result> {
    const call = this.cdp.send('Runtime.callFunctionOn', {
      executionContextId: this.context.id,
      functionDeclaration: `(...given) => ${authoringGlobal}.${method}(...given)`,
      arguments: given,
      awaitPromise: true,
      returnByValue: true,
    });
    call.catch(ignore);
    const { result, exceptionDetails } = await this.tab
      .whileStill(this.context.frameId, call)
      .catch((error: unknown) => {
        throw isDocumentGone(error) ? new Interrupted(causeOf(error)) : error;
      });
    if (exceptionDetails) throw new Error(messageOf(exceptionDetails));
    return result.value as Result;
  }
}

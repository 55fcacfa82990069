import { authoringGlobal, type FrameSeat, type PageAuthoring } from '@matinee/probe';
import type { Box, NamedElement } from '@matinee/replay';
import type { TargetQuery } from '@matinee/steps';
import type { CDPSession } from 'playwright-core';
import { causeOf, ignore, Interrupted, isDocumentGone } from '../errors.ts';
import type { Tab } from '../tab.ts';
import { messageOf } from '../world.ts';

/** Where a document sits in its tab. The tab's own has no `frame`. */
export interface Seat extends Omit<FrameSeat, 'target'> {
  frame?: TargetQuery;
}

const topSeat: Seat = { id: '', x: 0, y: 0, scale: 1, visible: true };

export function boxInTab({ x, y, width, height }: Box, seat: Seat): Box {
  const { scale } = seat;
  return {
    x: seat.x + x * scale,
    y: seat.y + y * scale,
    width: width * scale,
    height: height * scale,
  };
}

export const inFrame = (target: TargetQuery, { frame }: Seat): TargetQuery =>
  frame ? { ...target, frame } : target;

export function elementInTab<Named extends NamedElement>(element: Named, seat: Seat): Named {
  return {
    ...element,
    target: inFrame(element.target, seat),
    anchor: element.anchor && inFrame(element.anchor, seat),
    box: boxInTab(element.box, seat),
  };
}

type Argument = { value: unknown } | { objectId?: string };

/** The authoring script in one document. */
export class PageDocument {
  private lastSeat?: Promise<Seat | undefined>;

  constructor(
    readonly tab: Tab,
    readonly cdp: CDPSession,
    readonly context: { id: number; frameId: string },
    private readonly parent: () => PageDocument | 'none' | undefined,
  ) {}

  /** Rejects with `Interrupted` if the document goes away first. */
  call<Method extends keyof PageAuthoring>(
    method: Method,
    ...given: Parameters<PageAuthoring[Method]>
  ): Promise<Awaited<ReturnType<PageAuthoring[Method]>>> {
    return this.run(
      method,
      given.map((value) => ({ value })),
    );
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

  /** Looks for its frame afresh. A click can remove the frame, and then the last answer stands. */
  findSeat(): Promise<Seat | undefined> {
    const last = this.lastSeat;
    this.lastSeat = this.locate().catch(() => last);
    return this.lastSeat;
  }

  knownSeat(): Promise<Seat | undefined> {
    return this.lastSeat ?? this.findSeat();
  }

  isChildOf(other: PageDocument): boolean {
    return this.parent() === other;
  }

  private async locate(): Promise<Seat> {
    const parent = this.parent();
    if (parent === 'none') return topSeat;
    if (!parent) throw new Interrupted('its frame has gone');
    const { frameId } = this.context;
    const [outer, { backendNodeId }] = await Promise.all([
      parent.findSeat(),
      parent.tab.whileStill(
        parent.context.frameId,
        parent.cdp.send('DOM.getFrameOwner', { frameId }),
      ),
    ]);
    if (!outer) throw new Interrupted('its frame has gone');
    const { target, ...own }: FrameSeat = await parent.callWithNode('seatOf', backendNodeId);
    const { x, y } = boxInTab({ ...own, width: 0, height: 0 }, outer);
    const visible = own.visible && outer.visible;
    return {
      id: own.id,
      x,
      y,
      scale: own.scale * outer.scale,
      visible,
      frame: inFrame(target, outer),
    };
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

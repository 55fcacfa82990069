import type { FrameOffset, PageAuthoring } from '@matinee/probe';
import type { NamedElement } from '@matinee/replay';
import type { TargetQuery } from '@matinee/steps';
import { Interrupted } from '../../base/errors.ts';
import { boxInTab, placementInTab, topPlacement } from '../placement.ts';

/** Where a document sits in its tab. The tab's own has no `frame`. */
export interface FramePosition extends Omit<FrameOffset, 'target'> {
  frame?: TargetQuery;
}

const topPosition: FramePosition = { id: '', ...topPlacement, visible: true };

export const inFrame = (target: TargetQuery, { frame }: FramePosition): TargetQuery =>
  frame ? { ...target, frame } : target;

export function elementInTab<Named extends NamedElement>(
  element: Named,
  position: FramePosition,
): Named {
  return {
    ...element,
    target: inFrame(element.target, position),
    anchor: element.anchor && inFrame(element.anchor, position),
    box: boxInTab(element.box, position),
  };
}

/** The authoring script in one document. */
export abstract class AuthoringDocument {
  private lastPosition?: Promise<FramePosition | undefined>;

  /** Rejects with `Interrupted` if the document goes away first. */
  call<Method extends keyof PageAuthoring>(
    method: Method,
    ...given: Parameters<PageAuthoring[Method]>
  ): Promise<Awaited<ReturnType<PageAuthoring[Method]>>> {
    return this.send(method, given) as Promise<Awaited<ReturnType<PageAuthoring[Method]>>>;
  }

  /** Looks for its frame afresh. A click can remove the frame, and then the last answer stands. */
  findPosition(): Promise<FramePosition | undefined> {
    const last = this.lastPosition;
    this.lastPosition = this.locate().catch(() => last);
    return this.lastPosition;
  }

  knownPosition(): Promise<FramePosition | undefined> {
    return this.lastPosition ?? this.findPosition();
  }

  isChildOf(other: AuthoringDocument): boolean {
    return this.parent() === other;
  }

  /** Calls a method of `authoringGlobal`, and awaits it. */
  protected abstract send(method: keyof PageAuthoring, given: unknown[]): Promise<unknown>;
  /** `none` for the tab's own document, and nothing if the parent has gone. */
  protected abstract parent(): this | 'none' | undefined;
  /** What the parent's `seatOf` says of the `<iframe>` that holds this document. */
  protected abstract positionIn(parent: this): Promise<FrameOffset>;

  private async locate(): Promise<FramePosition> {
    const parent = this.parent();
    if (parent === 'none') return topPosition;
    if (!parent) throw new Interrupted('its frame has gone');
    const [outer, { target, ...own }] = await Promise.all([
      parent.findPosition(),
      this.positionIn(parent),
    ]);
    if (!outer) throw new Interrupted('its frame has gone');
    const visible = own.visible && outer.visible;
    return { id: own.id, ...placementInTab(own, outer), visible, frame: inFrame(target, outer) };
  }
}

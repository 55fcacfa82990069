import type { CheckedElement } from '@matinee/results';
import pTimeout from 'p-timeout';
import type { LocalElement, PageDocument } from './page.ts';

/** A document, with the selectors of the frames around it. */
export interface Framed {
  document: PageDocument;
  frames: string[];
}

export const maxFrames = 100;

export const within = <Value>(ms: number, work: Promise<Value>): Promise<Value> =>
  pTimeout(work, { milliseconds: ms, message: new Error(`it gave no answer in ${ms} ms`) });

export async function selectorOf({ document }: Framed, ref: string): Promise<string> {
  const [element] = await document.script('reader').describe([ref]);
  return element?.selector ?? 'iframe';
}

const frameMs = 3000;

/** The top document and those in its visible frames. A frame that can't be entered is passed over. */
export async function allDocuments(top: PageDocument): Promise<Framed[]> {
  const found: Framed[] = [];
  async function visit(framed: Framed): Promise<void> {
    const refs = await within(
      framed.frames.length > 0 ? frameMs : 20 * frameMs,
      framed.document.script('reader').frames(),
    );
    found.push(framed);
    for (const ref of refs) {
      if (found.length >= maxFrames) return;
      const frames = [...framed.frames, await selectorOf(framed, ref)];
      await within(frameMs, framed.document.enter(ref))
        .then((document) => visit({ document, frames }))
        .catch(() => undefined);
    }
  }
  await visit({ document: top, frames: [] });
  return found;
}

export function inTab({ document, frames }: Framed, element: LocalElement): CheckedElement {
  const { x, y, scale } = document.place;
  const { box } = element;
  return {
    ...element,
    frames: frames.length > 0 ? frames : undefined,
    box: box && {
      x: Math.round(x + box.x * scale),
      y: Math.round(y + box.y * scale),
      width: Math.round(box.width * scale),
      height: Math.round(box.height * scale),
    },
  };
}

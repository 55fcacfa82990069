import { type Framed, maxFrames, selectorOf, within } from '../frames.ts';
import type { AxeOutcome, PageDocument } from '../page.ts';
import { causeOf } from '../wording.ts';

export interface AxePass extends AxeOutcome {
  /** By the path of their frames, as JSON. */
  documents: Map<string, Framed>;
  /** Why it didn't run in a frame, for each such frame. */
  gaps: string[];
}

/** Runs axe-core in each document apart, so that no frame has to answer another, and joins the parts. */
export async function axePass(top: PageDocument, maxMs: number): Promise<AxePass> {
  const documents = new Map<string, Framed>();
  const gaps: string[] = [];
  const end = performance.now() + maxMs;
  // A frame that hangs must leave time for the others.
  const share = (part: number): number => Math.ceil(Math.max(1, end - performance.now()) * part);

  async function run(
    framed: Framed,
    path: string[],
    given: string | null,
  ): Promise<(string | null)[]> {
    if (documents.size >= maxFrames) throw new Error(`the page has over ${maxFrames} frames`);
    const { partial, frames } = await within(
      share(path.length === 0 ? 1 : 0.5),
      framed.document.script('axe').run(given),
    );
    documents.set(JSON.stringify(path), framed);
    const partials: (string | null)[] = [partial];
    for (const { selector, context, ref } of frames) {
      if (ref === undefined) {
        partials.push(null);
        continue;
      }
      const around = [...framed.frames, await selectorOf(framed, ref)];
      try {
        const document = await within(share(0.25), framed.document.enter(ref));
        partials.push(...(await run({ document, frames: around }, [...path, selector], context)));
      } catch (error) {
        gaps.push(`in the frame ${around.join(' › ')}: ${causeOf(error)}`);
        partials.push(null);
      }
    }
    return partials;
  }

  const partials = await run({ document: top, frames: [] }, [], null);
  return { ...(await top.script('axe').finish(partials)), documents, gaps };
}

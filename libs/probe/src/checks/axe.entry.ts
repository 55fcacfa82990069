import { clip } from '@matinee/basics';
import type { AxeNode } from '@matinee/checks/page';
import axe from 'axe-core';
import { isElementVisible } from 'ivya/utils';
import { ancestries } from './ancestry.ts';
import { publish, refOf } from './script.ts';

// Preloading would send requests that the page never made.
const options: axe.RunOptions = {
  preload: false,
  ancestry: true,
  selectors: false,
  resultTypes: ['violations', 'incomplete'],
};
const maxDetail = 400;

const select = (selector: axe.CrossTreeSelector): Element | null =>
  axe.utils.shadowSelect(selector);
// Unlike a node's target, its ancestry names its frames as `getFrameContexts` does.
const pathOf = ({ ancestry = [] }: axe.NodeResult): string[] =>
  ancestry.map((part) => JSON.stringify(part));

function nodeOf(node: axe.NodeResult): AxeNode {
  const detail = [...node.all, ...node.none, ...node.any.slice(0, 2)]
    .map(({ message }) => message)
    .join('. ');
  return {
    path: pathOf(node),
    severity: node.impact ?? 'minor',
    detail: clip(detail, maxDetail),
  };
}

/** No timer fires in a frame that may run no scripts, and axe-core sets one after each rule. */
async function withTimers<Value>(work: () => Promise<Value>): Promise<Value> {
  if (!matchMedia('(scripting: none)').matches) return work();
  const real = setTimeout;
  Reflect.set(
    globalThis,
    'setTimeout',
    (callback: () => void) => void Promise.resolve().then(callback),
  );
  return work().finally(() => Reflect.set(globalThis, 'setTimeout', real));
}

// A frame that has yet to load, or that nobody sees, has nothing to audit.
const isWorthEntering = (frame: Element): boolean =>
  isElementVisible(frame) && frame.clientWidth * frame.clientHeight > 1;

/** Leaves out the selectors, XPaths and HTML that nothing reads, each of which searches the page. */
function nameNodesCheaply(): void {
  const ancestryOf = ancestries();
  axe.utils.nodeSerializer.update({
    toSpec({ element, nodeIndexes }) {
      const ancestry = [element ? ancestryOf(element) : ''];
      return { ancestry, selector: ancestry, xpath: ['/'], source: '', nodeIndexes };
    },
    // Without `mergeSpecs`, which only its types require, it joins frames as usual.
  } as axe.CustomNodeSerializer);
}

axe.configure({ noHtml: true });

/** The top document's part, which is joined with the others right here. */
let ownPart: axe.PartialResult | null = null;

publish('axe', {
  async run(given) {
    if (location.protocol === 'chrome-error:') throw new Error("it couldn't be loaded");
    const context = given === null ? document : (JSON.parse(given) as axe.ElementContext);
    const frames = axe.utils
      .getFrameContexts(context, options)
      .map(({ frameSelector, frameContext }) => {
        const frame = select(frameSelector);
        return {
          selector: JSON.stringify(frameSelector),
          context: JSON.stringify(frameContext),
          ref: frame && isWorthEntering(frame) ? refOf(frame) : undefined,
        };
      });
    nameNodesCheaply();
    const partial = await withTimers(() => axe.runPartial(context, options));
    if (given === null) ownPart = partial;
    return { partial: given === null ? '' : JSON.stringify(partial), frames };
  },

  async finish(partials) {
    const parts = partials.map((partial) =>
      partial === '' ? ownPart : (JSON.parse(partial ?? 'null') as axe.PartialResult | null),
    );
    ownPart = null;
    const { violations, incomplete } = await axe.finishRun(parts, options);
    const crashed = incomplete.find(({ error }) => error);
    if (crashed) throw new Error(`its rule ${crashed.id} failed: ${crashed.error?.message}`);
    return {
      version: axe.version,
      violations: violations.map(({ id, help, helpUrl, nodes }) => ({
        id,
        help,
        helpUrl,
        nodes: nodes.map(nodeOf),
      })),
      undecided: (incomplete.find(({ id }) => id === 'color-contrast')?.nodes ?? []).map(
        (node) => ({
          path: pathOf(node),
          why: (node.any[0]?.data as { messageKey?: string } | undefined)?.messageKey ?? '',
        }),
      ),
    };
  },

  refsOf: (selectors) =>
    selectors.map((selector) => {
      const element = select(JSON.parse(selector) as axe.CrossTreeSelector);
      return element && refOf(element);
    }),
});

// The browser walks the whole document for each control's `labels`, which is quadratic on a page of controls.
import { cachedPerRead, isCaching } from './read-cache.ts';

const labelsByControl = cachedPerRead((root: Document | ShadowRoot) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

/** The same elements as `element.labels`, hidden or not. */
export function labelElementsOf(element: Element): readonly HTMLLabelElement[] {
  if (
    isCaching() &&
    /^(button|input|meter|output|progress|select|textarea)$/.test(element.localName)
  ) {
    const root = element.getRootNode();
    // A reference target also has the labels of its shadow host.
    const isSelfContained =
      root === document || (root instanceof ShadowRoot && !Reflect.get(root, 'referenceTarget'));
    if (isSelfContained) return labelsByControl(root as Document | ShadowRoot).get(element) ?? [];
  }
  return [...((element as Partial<HTMLInputElement>).labels ?? [])];
}

// The tree as it is drawn: through open shadow roots and slots.

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** An element, then each of its ancestors. */
export function lineOf(element: Element): Element[] {
  const line = [];
  for (let next: Element | null = element; next; next = parentOf(next)) line.push(next);
  return line;
}

export function isWithin(element: Element, container: Element): boolean {
  return lineOf(element).includes(container);
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** The elements among `childrenOf`, without the cost of listing every node. */
export function childElementsOf(element: Element): Element[] {
  if (element instanceof HTMLSlotElement)
    return childrenOf(element).filter((child) => child instanceof Element);
  const children = [];
  const first = (element.shadowRoot ?? element).firstElementChild;
  for (let child = first; child; child = child.nextElementSibling) children.push(child);
  return children;
}

export function* descendantsOf(element: Element): Generator<Element> {
  // Nested generators would hand each element up through all of its ancestors.
  const pending = childElementsOf(element).toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    for (const child of childElementsOf(next).toReversed()) pending.push(child);
  }
}

export function activeElement(): Element | null {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active;
}

export function elementAt({ x, y }: { x: number; y: number }): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const root = hit.shadowRoot;
    const inner = root.elementsFromPoint(x, y).find((element) => element.getRootNode() === root);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

export function isFrame(element: Element): boolean {
  return element.matches('iframe, frame');
}

/** For a `MutationObserver` that has to hear of every change. */
export const anyChange = { subtree: true, childList: true, attributes: true, characterData: true };

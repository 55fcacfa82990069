/**
 * Names elements exactly as axe-core's `ancestry` does, but counts each parent's children once.
 * Its own way counts them for every child, which on a long list takes most of an audit.
 */
export function ancestries(): (element: Element) => string | string[] {
  const places = new Map<Element, number>();
  const paths = new Map<Element, string>();

  function placeOf(element: Element): string {
    const { parentNode } = element;
    if (!parentNode || /^(head|body)$/i.test(element.nodeName)) return '';
    // A form's fields can shadow its own properties.
    const children =
      parentNode instanceof Element
        ? Reflect.get(Element.prototype, 'children', parentNode)
        : parentNode.children;
    if (!places.has(element))
      for (const [at, child] of [...children].entries()) places.set(child, at + 1);
    return children.length > 1 ? `:nth-child(${places.get(element)})` : '';
  }

  function pathOf(element: Element): string {
    let path = paths.get(element);
    if (path === undefined) {
      const own = CSS.escape(element.nodeName.toLowerCase()) + placeOf(element);
      path = element.parentElement ? `${pathOf(element.parentElement)} > ${own}` : own;
      paths.set(element, path);
    }
    return path;
  }

  return function ancestryOf(element): string | string[] {
    const root = element.getRootNode();
    return root instanceof ShadowRoot
      ? [ancestryOf(root.host), pathOf(element)].flat()
      : pathOf(element);
  };
}

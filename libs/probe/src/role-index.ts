import { getAriaRole } from 'ivya/utils';
import { cachedPerRead } from './read-cache.ts';

/** The elements below a scope, in ivya's order: those of its own tree, then those of each shadow root. */
export const elementsByRole = cachedPerRead((scope: Document | Element) => {
  const index = new Map<string, Element[]>();
  function add(root: ParentNode): void {
    const shadowRoots = root instanceof Element && root.shadowRoot ? [root.shadowRoot] : [];
    for (const element of root.querySelectorAll('*')) {
      const role = getAriaRole(element);
      if (role && !index.has(role)) index.set(role, []);
      if (role) index.get(role)?.push(element);
      if (element.shadowRoot) shadowRoots.push(element.shadowRoot);
    }
    for (const shadowRoot of shadowRoots) add(shadowRoot);
  }
  add(scope);
  return index;
});

/** Runs after the last listener that an event reaches, unless one of them has cancelled it. */
export function instead(event: Event, act: () => void): void {
  const path = event.composedPath();
  const listeners = new AbortController();
  const listener = (heard: Event): void => {
    if (heard !== event) return listeners.abort();
    if (event.bubbles && !event.cancelBubble && event.currentTarget !== path.at(-1)) return;
    listeners.abort();
    if (!event.defaultPrevented) act();
  };
  for (const node of path) node.addEventListener(event.type, listener, listeners);
}

/** Hears clicks on links and inputs, also on those that a script made and never attached. */
export function onClick(listener: (event: Event) => void): void {
  addEventListener('click', listener, true);
  for (const { prototype } of [HTMLAnchorElement, HTMLInputElement]) {
    for (const method of ['click', 'dispatchEvent']) {
      const original = Reflect.get(prototype, method) as (...given: unknown[]) => unknown;
      Reflect.set(prototype, method, function (this: Element, ...given: unknown[]) {
        if (!this.isConnected) this.addEventListener('click', listener, true);
        return original.apply(this, given);
      });
    }
  }
}

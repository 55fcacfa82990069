// A page can't change during a synchronous call, so what one call works out about a node holds until it returns.
import { beginAriaCaches, endAriaCaches } from 'ivya/utils';

let caches: Map<unknown, Map<Node, unknown>> | undefined;

export const isCaching = (): boolean => caches !== undefined;

/** For a function that neither waits nor changes the page. Nothing is kept once it returns. */
export function withReadCache<Args extends unknown[], Result>(
  read: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    if (caches) return read(...args);
    caches = new Map();
    beginAriaCaches();
    try {
      return read(...args);
    } finally {
      endAriaCaches();
      caches = undefined;
    }
  };
}

/** Within `withReadCache`, this computes once for each node. Elsewhere it computes every time. */
export function cachedPerRead<Key extends Node, Value>(
  compute: (node: Key) => Value,
): (node: Key) => Value {
  return (node) => {
    if (!caches) return compute(node);
    let values = caches.get(compute);
    if (!values) caches.set(compute, (values = new Map<Node, unknown>()));
    if (!values.has(node)) values.set(node, compute(node));
    return values.get(node) as Value;
  };
}

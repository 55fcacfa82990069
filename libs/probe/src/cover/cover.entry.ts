import { Cover } from './cover.ts';

const earlier = Reflect.get(globalThis, 'lookForSecrets') as (() => number) | undefined;

Object.assign(globalThis, {
  coverSecrets(values: string[], patterns: [source: string, flags: string][]) {
    const cover = new Cover(
      values,
      patterns.map(([source, flags]) => new RegExp(source, flags)),
    );
    // For an engine that takes a screenshot between two frames. It asks every cover of the document.
    const lookForSecrets = (): number =>
      Math.max(cover.look(), typeof earlier === 'function' ? earlier() : 0);
    Object.assign(globalThis, { lookForSecrets });
  },
});

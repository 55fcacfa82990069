import { Cover } from './cover.ts';

Object.assign(globalThis, {
  coverSecrets: (values: string[], patterns: [source: string, flags: string][]) =>
    new Cover(
      values,
      patterns.map(([source, flags]) => new RegExp(source, flags)),
    ),
});

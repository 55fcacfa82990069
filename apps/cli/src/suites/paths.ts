import { relative, sep } from 'node:path';

/** The same on every system. */
export const pathIn = (folder: string, file: string): string =>
  relative(folder, file).replaceAll(sep, '/');

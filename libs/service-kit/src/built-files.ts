/** The build's folder. This module is in `dist/server` when it is built, and else in the repository. */
export const dist = new URL(
  import.meta.url.endsWith('.ts') ? '../../../dist/' : '../../../../',
  import.meta.url,
);

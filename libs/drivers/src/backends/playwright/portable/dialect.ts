import { authoringOf } from '../../../web/authoring/index.ts';
import type { Dialect } from '../driver.ts';
import { PortableWatchedTab } from './authoring.ts';
import { portableCover } from './cover.ts';
import { PortableTab } from './tab.ts';

/** Playwright's own builds of Firefox and WebKit. */
export const portableDialect: Dialect<PortableTab> = {
  newTab: (id, page) => new PortableTab(id, page),
  // These keep a reply's body for Playwright by themselves.
  bodies: () => ({ keep: () => Promise.resolve() }),
  seesSockets: true,
  missesServiceWorkers: true,
  facets: (session) => ({
    cover: portableCover(session),
    authoring: authoringOf(session, PortableWatchedTab),
  }),
};

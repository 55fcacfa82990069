import type { Facet } from '../../../base/launcher.ts';
import { commonFacets, type Dialect } from '../driver.ts';
import { cdpAuthoring } from './authoring/index.ts';
import { CdpBodies } from './bodies.ts';
import { coverOf } from './cover.ts';
import { devToolsOf } from './dev-tools.ts';
import { requestFilterOf } from './request-filter.ts';
import { screencastOf } from './screencast.ts';
import { CdpTab } from './tab.ts';

export const cdpFacets: Facet[] = [...commonFacets, 'gate', 'screencast', 'devTools'];

/** Chromium, with sessions of our own beside Playwright's. */
export const cdpDialect: Dialect<CdpTab> = {
  newTab: (id, page) => new CdpTab(id, page),
  bodies: (session) => new CdpBodies(session),
  seesSockets: true,
  facets: (session) => ({
    devTools: devToolsOf(session),
    gate: requestFilterOf(session),
    screencast: screencastOf(session),
    cover: coverOf(session),
    authoring: cdpAuthoring(session),
  }),
};

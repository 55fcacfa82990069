// Stock Firefox, and what Playwright's use of WebDriver BiDi leaves out.
import type { Browser } from 'playwright-core';
import type { Dialect } from '../../driver.ts';
import { bidiOfBrowser, innerRequest } from '../../internals.ts';
import { portableDialect } from '../dialect.ts';
import type { PortableTab } from '../tab.ts';
import { keepDownloadsApart } from './downloads.ts';
import { BidiTab, bodyReaders } from './tab.ts';

const maxBodyBytes = 20_000_000;

export async function bidiDialect(browser: Browser): Promise<Dialect<PortableTab>> {
  const bidi = bidiOfBrowser(browser);
  await bidi.send('network.addDataCollector', {
    dataTypes: ['request'],
    maxEncodedDataSize: maxBodyBytes,
  });
  return {
    ...portableDialect,
    newTab: (id, page) => new BidiTab(id, page),
    bodies: (session) => ({
      ...portableDialect.bodies(session),
      sentBy: (request) => bodyReaders.get(innerRequest(request))?.(),
    }),
    downloadsIn: (context) => keepDownloadsApart(bidi, context),
    seesSockets: false,
    missesServiceWorkers: true,
  };
}

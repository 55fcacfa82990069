import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { type BidiSession, userContextOf } from '../../internals.ts';
import type { LocateDownload } from '../../network.ts';

/** Playwright has every context download into one folder, where one run's file would rename another's. */
export async function keepDownloadsApart(
  browser: BidiSession,
  context: BrowserContext,
): Promise<LocateDownload> {
  const folder = await mkdtemp(join(tmpdir(), 'matinee-downloads-'));
  context.once('close', () => void rm(folder, { recursive: true, force: true }).catch(() => {}));
  await browser.send('browser.setDownloadBehavior', {
    downloadBehavior: { type: 'allowed', destinationFolder: folder },
    userContexts: [userContextOf(context)],
  });
  return (download) => {
    const stored = basename(download.suggestedFilename());
    const first = stored.replace(/\(\d+\)(?=(\.\w+)*$)/, '');
    return {
      filename: existsSync(join(folder, first)) ? first : stored,
      path: () => Promise.resolve(join(folder, stored)),
    };
  };
}

/** Playwright drops a download that no navigation began, as that of a blob. */
export function nameEveryDownload(page: BidiSession): void {
  const counts = new Map<string, number>();
  for (const name of ['browsingContext.downloadWillBegin', 'browsingContext.downloadEnd'])
    page.prependListener<{ download?: string; url: string }>(name, (event) => {
      const key = `${name} ${event.url}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      event.download ??= `${page.sessionId} ${counts.get(key)} ${event.url}`;
    });
}

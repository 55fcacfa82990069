import { test } from '@playwright/test';
import { clipboardBinding } from '../../../probe/src/protocol.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import { reportCopies } from '../page/programs.ts';

let lastCopied: string | undefined;

test.beforeEach(async ({ context, browserName }) => {
  lastCopied = undefined;
  if (browserName === 'chromium') await context.grantPermissions(['clipboard-write']);
  await context.exposeFunction(clipboardBinding, (text: string) => (lastCopied = text));
  await context.addInitScript(reportCopies);
});

/** What the page last copied. The browser's own clipboard is shared with other tests. */
export function copied(): string | NotYet {
  return lastCopied ?? new NotYet('nothing has been copied');
}

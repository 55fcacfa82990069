import { test } from '@playwright/test';
import { clipboardBinding } from '../../../probe/src/protocol.ts';
import { NotYet } from '../../../replay/src/step-deadline.ts';
import { reportCopies } from '../page/programs.ts';
import { clipboards, run } from '../run.ts';

test.beforeEach(async ({ context }) => {
  const own: { text?: string } = {};
  clipboards.set(context, own);
  await context.exposeFunction(clipboardBinding, (text: string) => (own.text = text));
  await context.addInitScript(reportCopies);
});

/** What the page last copied. The browser's own clipboard is shared with other tests. */
export function copied(): string | NotYet {
  return run.clipboard?.text ?? new NotYet('nothing has been copied');
}

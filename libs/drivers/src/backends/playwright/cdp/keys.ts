import type { CDPSession, Page } from 'playwright-core';
import { innerPage } from '../internals.ts';

/** Sends the same events as Playwright's `type`, but doesn't wait for the page between two keys. */
export async function typeAtOnce(page: Page, cdp: CDPSession, text: string): Promise<void> {
  const keyboard = innerPage(page)?.keyboard;
  const sent = Array.from(text).flatMap((character) => {
    const known = /^[ -~]$/.test(character)
      ? keyboard?._keyDescriptionForString(character)
      : undefined;
    const key = {
      key: character,
      code: known?.code,
      windowsVirtualKeyCode: known?.keyCodeWithoutLocation,
    };
    return [
      cdp.send('Input.dispatchKeyEvent', {
        type: 'keyDown',
        ...key,
        text: character,
        unmodifiedText: character,
      }),
      cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key }),
    ];
  });
  await Promise.all(sent);
}

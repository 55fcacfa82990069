import { expect } from '@playwright/test';
import { test } from './editor.ts';

test.describe('The editor', () => {
  test.describe.configure({ retries: 1 });

  test('finds a node', { tag: '@palette' }, async ({ editor }, { retry }) => {
    await editor.search.fill('debug');
    // Its first try looks for the wrong thing, which makes it flaky.
    const wanted = editor.paletteNode(retry === 0 ? 'debugger' : 'debug');
    await expect(wanted).toBeVisible({ timeout: retry === 0 ? 200 : 60_000 });
  });
});

test('The editor has its header', async ({ editor }) => {
  await expect(editor.header).toHaveScreenshot('header.png', { timeout: 60_000 });
});

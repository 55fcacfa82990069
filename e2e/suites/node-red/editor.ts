import { test as base, expect, type Locator, type Page } from '@playwright/test';

class Editor {
  readonly header: Locator;
  readonly search: Locator;

  constructor(readonly page: Page) {
    this.header = page.locator('#red-ui-header');
    this.search = page.locator('#red-ui-palette-search input');
  }

  paletteNode(type: string): Locator {
    return this.page.locator(`[data-palette-type="${type}"]`);
  }

  async open(): Promise<void> {
    await this.page.goto('/');
    await expect(this.paletteNode('inject')).toBeVisible({ timeout: 60_000 });
    await expect(this.page.locator('#red-ui-loading-progress')).toBeHidden({ timeout: 60_000 });
    if (process.env.REDESIGNED)
      await this.page.addStyleTag({ content: '#red-ui-header { background: teal !important }' });
  }
}

export const test = base.extend<{ editor: Editor }>({
  editor: async ({ page }, use) => {
    const editor = new Editor(page);
    await base.step('Open the editor', () => editor.open());
    await use(editor);
  },
});

import type { Api } from '@matinee/testing/api';
import type { Page } from 'playwright-core';
import { expectPage } from './studio.ts';

/** Starts a recording from the launcher, and gives the means to use its live screen as a person does. */
export async function startRecording(page: Page, api: Api, address?: string) {
  if (address !== undefined) await page.getByLabel('Start address').fill(address);
  await page.getByRole('button', { name: 'Start recording' }).click();
  const canvas = page.getByRole('img', { name: 'Live screen' });
  await expectPage(canvas).toHaveAttribute('aria-busy', 'false');
  const path = `/live-sessions/${new URL(page.url()).pathname.split('/').at(-1)}`;

  /** Moves the pointer to the app's element, by default to its middle. */
  async function point(target: unknown, across = 0.5) {
    let box;
    await expectPage
      .poll(async () => ([box] = (await api.post(`${path}/count`, { target })).boxes).length)
      .toBe(1);
    const drawn = await canvas.boundingBox();
    const scale = drawn.width / Number(await canvas.getAttribute('width'));
    const x = drawn.x + (box.x + box.width * across) * scale;
    const y = drawn.y + (box.y + box.height / 2) * scale;
    await page.mouse.move(x, y);
    return { x, y };
  }

  const cards = page.getByRole('list', { name: 'Recorded steps' }).getByRole('listitem');
  return {
    path,
    cards,
    point,
    async click(target: unknown, across?: number) {
      await point(target, across);
      await page.mouse.down();
      await page.mouse.up();
    },
    steps: async () => (await api.get(path)).steps,
    async choose(number: number, item: string) {
      await page.getByRole('button', { name: `Actions for step ${number}`, exact: true }).click();
      await page.getByRole('menuitem', { name: item }).click();
    },
  };
}

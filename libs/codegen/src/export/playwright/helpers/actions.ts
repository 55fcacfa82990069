import type { Helper } from './helper.ts';

export const actionHelpers = {
  loaded: {
    code: `
/** Fails on an error status, then gives the page's late scripts a moment to arrive. */
async function loaded(response: Response | null, status?: number) {
  if (!response) return;
  if (status) expect(response.status()).toBe(status);
  else expect(response.status()).toBeLessThan(400);
  await response.frame().waitForLoadState('networkidle', { timeout: 3000 }).catch(() => {});
}`,
  },
  fill: {
    needs: ['textOrValue'],
    code: String.raw`
/** Types with real keys, as masked fields need, and fails if the field doesn't keep the text. */
async function fill(target: Locator, value: string, options = { timeout }) {
  const field = target.visible();
  const type = await field.getAttribute('type', options);
  if (/date|time|month|week|range/.test(type ?? '')) return field.fill(value, options);
  if (type === 'color') return field.fill(value.toLowerCase(), options);
  await expect(async () => {
    await field.focus();
    await expect(field).toBeFocused({ timeout: 200 });
  }).toPass(options);
  await expect(field).toBeEditable(options);
  await field.press('ControlOrMeta+a');
  if (!value) await field.press('Delete');
  else if (/[\n\t]/.test(value)) await field.page().keyboard.insertText(value);
  else await field.page().keyboard.type(value);
  // A mask may change the case and the separators, but not the point in a number.
  const separators = /^\d+\.\d+$/.test(value) ? /[^\d.]/g : /[^\p{L}\p{N}]/gu;
  const bare = (text: string) => text.toLowerCase().replace(separators, '');
  await expect.poll(async () => bare(await textOrValue(field)), options).toBe(bare(value));
}`,
  },
  append: {
    code: `
async function append(field: Locator, text: string, options = { timeout }) {
  await expect(field).toBeEditable(options);
  await field.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End', options);
  await field.page().keyboard.type(text);
}`,
  },
  setChecked: {
    code: `
/** Also reaches a box that its own label covers. */
async function setChecked(box: Locator, checked: boolean, options = { timeout }) {
  if ((await box.isChecked(options)) === checked) return;
  const obstacle = await box.click({ trial: true, timeout: 1000 }).then(() => '', String);
  await box.setChecked(checked, { ...options, force: /<label.*intercepts/.test(obstacle) });
}`,
  },
  upload: {
    imports: [
      "import { writeFileSync } from 'node:fs';",
      "import { dirname, resolve } from 'node:path';",
    ],
    code: `
/** Gives files, from beside this one or as text, to an input or to what opens its chooser. */
async function upload(
  target: Locator,
  files: (string | { name: string; text: string })[],
  options = { timeout },
) {
  const paths = files.map((file) => {
    if (typeof file === 'string') return resolve(dirname(test.info().file), file);
    const path = test.info().outputPath(file.name);
    writeFileSync(path, file.text);
    return path;
  });
  const input = target.and(target.page().locator('input[type=file]'));
  await target.first().waitFor({ ...options, state: 'attached' });
  if (await input.count()) return input.setInputFiles(paths, options);
  const [chooser] = await Promise.all([
    target.page().waitForEvent('filechooser', options),
    target.visible().click(options),
  ]);
  await chooser.setFiles(paths, options);
}`,
  },
  scrollUntil: {
    code: `
/** Scrolls by less than a page at a time, so that a virtual list draws every row. */
async function scrollUntil(area: Locator, wanted: Locator, timeout: number) {
  await expect(async () => {
    if (await wanted.count()) return;
    await area.evaluate((box) => box.scrollBy(0, box.clientHeight * 0.8));
    throw new Error('The element has not shown yet');
  }).toPass({ timeout, intervals: [50] });
  await wanted.scrollIntoViewIfNeeded();
}`,
  },
} satisfies Record<string, Helper>;

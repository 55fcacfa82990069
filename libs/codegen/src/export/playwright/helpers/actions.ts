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
  travel: {
    code: `
/** Fails where the history has no page to go to. */
async function travel(page: Page, way: 'goBack' | 'goForward', options = { timeout }) {
  const from = page.url();
  const response = await page[way](options);
  if (!response) expect([from, 'about:blank'], 'the history has no such page').not.toContain(page.url());
  return response;
}`,
  },
  secondThoughts: {
    code: `
/** Lets the page do what it has put off, such as undoing a change or showing an error. */
const secondThoughts = () => new Promise((done) => setTimeout(done, 300));`,
  },
  settled: {
    needs: ['secondThoughts'],
    code: `
/** What is absent from a blank tab, or from a page that is still at work, proves nothing. */
async function settled(page: Page) {
  await secondThoughts();
  await page.waitForURL((url) => url.href !== 'about:blank', { waitUntil: 'domcontentloaded' });
}`,
  },
  isVeiled: {
    code: `
/** Whether something much larger than a label lies over a field. */
function isVeiled(field: Element) {
  const { x, y, width, height } = field.getBoundingClientRect();
  const top = (field.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
  if (!top || top.contains(field) || field.contains(top)) return false;
  return top.getBoundingClientRect().height > 3 * height;
}`,
  },
  select: {
    needs: ['secondThoughts'],
    code: `
/** Fails if the page takes the choice back, unless it leaves or returns to an empty option. */
async function select(list: Locator, value: string | string[], options = { timeout }) {
  const url = list.page().url();
  const [chosen = ''] = await list.selectOption(value, options);
  await secondThoughts();
  const kept = await list.inputValue({ timeout: 200 }).catch(() => '');
  if (kept && list.page().url() === url) await expect(list).toHaveValue(chosen, options);
}`,
  },
  fill: {
    needs: ['textOrValue', 'isVeiled', 'secondThoughts'],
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
    expect(await field.evaluate(isVeiled).catch(() => false), 'covered').toBe(false);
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
  const url = field.page().url();
  await secondThoughts();
  // A field can leave the page once it is filled in.
  if (field.page().url() === url && (await field.count())) expect(bare(await textOrValue(field))).toBe(bare(value));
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
    needs: ['secondThoughts'],
    code: `
/** Also reaches a box that its own label covers, and fails if the page undoes the click. */
async function setChecked(box: Locator, checked: boolean, options = { timeout }) {
  if ((await box.isChecked(options)) === checked) return;
  const isUnderLabel = (input: HTMLInputElement) => {
    const { x, y, width, height } = input.getBoundingClientRect();
    const top = (input.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
    return !input.disabled && top?.closest('label')?.control === input;
  };
  const force = await box.click({ trial: true, timeout: 1000 }).then(() => false, () => box.evaluate(isUnderLabel));
  await box.setChecked(checked, { ...options, force });
  await secondThoughts();
  if (await box.count()) await expect(box).toBeChecked({ ...options, checked });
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
/** Scrolls by less than a page at a time, so that a virtual list draws every row, and starts over at the end. */
async function scrollUntil(area: Locator, wanted: Locator, timeout: number) {
  await expect(async () => {
    if (await wanted.count()) return;
    await area.evaluate((box) => {
      const from = box.scrollTop;
      box.scrollBy({ top: box.clientHeight * 0.8, behavior: 'instant' });
      if (box.scrollTop === from) box.scrollTo({ top: 0, behavior: 'instant' });
    });
    throw new Error('The element has not shown yet');
  }).toPass({ timeout, intervals: [150] });
  await wanted.scrollIntoViewIfNeeded();
}`,
  },
} satisfies Record<string, Helper>;

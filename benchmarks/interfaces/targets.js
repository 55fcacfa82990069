// The same steps under `matinee run` and @playwright/test, each timed as a whole command.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { rowsToUse, sizes } from './orders.js';

const browser = process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell');

const clickAndCheck = (target, locator, words) => [
  [{ type: 'click', target }, `await page.${locator}.click();`],
  [
    { type: 'assertText', target: { role: 'status' }, value: `Chose ${words}` },
    `await expect(page.getByRole('status')).toHaveText('Chose ${words}');`,
  ],
];

/** For one row, each step beside its line of Playwright. */
const kinds = {
  role: (n, name = `Ship ${n}`) =>
    clickAndCheck(
      { role: 'button', name },
      `getByRole('button', { name: '${name}', exact: true })`,
      name,
    ),
  text: (n, text = `Customer ${n}`) =>
    clickAndCheck({ text }, `getByText('${text}', { exact: true })`, text),
  label(n, label = `Note ${n}`) {
    const field = `page.getByLabel('${label}', { exact: true })`;
    return [
      [{ type: 'fill', target: { label }, value: 'Soon' }, `await ${field}.fill('Soon');`],
      [
        { type: 'assertValue', target: { label }, value: 'Soon' },
        `await expect(${field}).toHaveValue('Soon');`,
      ],
    ];
  },
};

async function timeFlow(url, pairs) {
  const cwd = mkdtempSync(join(tmpdir(), 'matinee-targets-'));
  const steps = [{ type: 'goto', url }, ...pairs.map(([step]) => step)];
  const files = {
    'orders.test.yaml': JSON.stringify({ name: 'Orders', steps }),
    'orders.spec.mjs': `import { expect, test } from '@playwright/test';
      test.use({ launchOptions: { executablePath: ${JSON.stringify(browser)} } });
      test('Orders', async ({ page }) => {
        await page.goto('${url}');
        ${pairs.map(([, line]) => line).join('\n')}
      });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));

  async function time(program, ...args) {
    const env = { ...process.env, CHROMIUM_PATH: browser };
    const startedAt = performance.now();
    await promisify(execFile)(process.execPath, [resolve(program), ...args], { cwd, env });
    return performance.now() - startedAt;
  }
  const ours = () => time('bin/matinee.js', 'run', 'orders.test.yaml', '--no-video');
  try {
    return {
      'First run, with fingerprints': await ours(),
      'Later run': await ours(),
      Playwright: await time('node_modules/@playwright/test/cli.js', 'test'),
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export async function timeTargets(appUrl) {
  const rows = {};
  for (const size of sizes)
    for (const [kind, pairsFor] of Object.entries(kinds))
      rows[`By ${kind}, ${size} elements`] = await timeFlow(
        `${appUrl}/${size}`,
        rowsToUse(size).flatMap((n) => pairsFor(n)),
      );
  return rows;
}

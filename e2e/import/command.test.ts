import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { serveSite } from '@matinee/testing/site';
import { expect, test } from 'vitest';
import { runIn, runMatinee, scratchFolder, startMatinee } from '../support/cli.ts';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const shop = readFileSync(fixture('shop.html'), 'utf8');

async function imported(file: string) {
  const { child, ended } = startMatinee(['import', file]);
  const [yaml, notes, { code }] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    ended,
  ]);
  if (code !== 0) throw new Error(notes);
  return { yaml, notes };
}

test('an import of each format passes in a browser, and fails when the app is wrong', async () => {
  const files = {};
  for (const name of ['shop.json', 'shop.side', 'shop.playwright.js']) {
    const { yaml, notes } = await imported(fixture(name));
    expect(yaml + notes).not.toContain('open-sesame');
    expect(notes).toContain('Give it as the secret PASSWORD');
    files[`right/${name}.test.yaml`] = yaml;
    // A check that has to fail needn't wait long to do so.
    files[`wrong/${name}.test.yaml`] = yaml.replace(/type: assertText,/, '$& timeoutMs: 1000,');
  }
  using folder = scratchFolder(files);
  async function run(tests: string, page: string) {
    using site = await serveSite({ '/': page });
    const { results } = await runIn(folder, [tests, '--base-url', site.url, '--no-video'], {
      MATINEE_SECRET_PASSWORD: 'open-sesame',
    });
    return Object.fromEntries(
      results.map(({ name, status, error }) => [name, error ? `${status}: ${error}` : status]),
    );
  }

  expect(await run('right', shop)).toEqual({
    'Chrome Recorder': 'passed',
    'Open the shop': 'passed',
    'Selenium IDE': 'passed',
    Playwright: 'passed',
  });
  const failed = expect.stringMatching(/^failed: .*but it is "Goodbye, Zoë/s);
  expect(await run('wrong', shop.replace('Welcome', 'Goodbye'))).toEqual({
    'Chrome Recorder': failed,
    'Open the shop': 'passed',
    'Selenium IDE': failed,
    Playwright: failed,
  });
}, 180_000);

test("a test that lost an assertion can't pass until its review step is gone", async () => {
  using site = await serveSite({ '/': shop });
  using folder = scratchFolder({
    'a.spec.ts': `test('Looks', async ({ page }) => {
      await page.goto('${site.url}/');
      await expect(page).toMatchSnapshot('{{a}}\u001B[2J.png');
    });`,
  });
  const { yaml, notes } = await imported(join(folder.path, 'a.spec.ts'));
  const loss = `line 3: await expect(page).toMatchSnapshot('{{a}} [2J.png'). No step checks what "toMatchSnapshot" does here.`;
  expect(notes).toContain(loss);
  expect(yaml).toContain(`# Left out, ${loss}\n`);

  using tests = scratchFolder({
    'a.test.yaml': yaml,
    'b.test.yaml': yaml.replace(/.*needsReview.*\n/, '').replace('Looks', 'Reviewed'),
  });
  const { named } = await runIn(tests, ['.', '--no-video']);
  expect(named('Looks')).toMatchObject({
    status: 'broken',
    error: expect.stringMatching(/toMatchSnapshot.*Replace or delete this step/),
  });
  expect(named('Reviewed').status).toBe('passed');
}, 120_000);

test('bad input is refused with its place', async () => {
  using folder = scratchFolder({ 'a.spec.ts': "test('a', async () => {\n  await (;\n" });
  expect(await runMatinee(['import', 'a.spec.ts'], { cwd: folder.path })).toEqual({
    code: 2,
    output: 'a.spec.ts:2:10: this is not valid JavaScript or TypeScript: Unexpected token\n',
  });
});

import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runIn, runMatinee, scratchFolder } from '../support/cli.ts';
import { serveNote } from './pages.ts';

const thawed = { MATINEE_FROZEN_FINGERPRINTS: undefined };
const note = `# Saves a note
name: Note
steps:
  - { type: goto, url: / }
  - { type: use, test: save.flow.yaml } # shared
  - { type: assertText, target: '#said', value: Did Save, timeoutMs: 1000 }
`;
const flow = `\uFEFFname: Save
steps:
  # The main button
  - type: click
    target:
      role: button # not the link
      name: Save
    timeoutMs: 1000
`.replaceAll('\n', '\r\n');

async function setUp() {
  const site = await serveNote();
  const folder = scratchFolder({ 'note.test.yaml': note, 'save.flow.yaml': flow });
  return {
    site,
    folder,
    text: (name: string) => folder.read(name).toString(),
    run: (...more: string[]) =>
      runIn(folder, ['.', '--base-url', site.url, '--no-video', ...more], thawed),
    heal: (...args: string[]) => runMatinee(['heal', ...args], { cwd: folder.path }),
    [Symbol.dispose]: () => (site.close(), folder.remove()),
  };
}

test('a heal is shown, and written into the file around its comments', async () => {
  using project = await setUp();
  const { site, run, heal, text } = project;
  const first = await run();
  expect(first.results[0].resultData.extras.fingerprints).toBeUndefined();
  const fingerprints = text('save.flow.yaml.fingerprints.json');

  site.show('reworded');
  const { code, output } = await run();
  expect(code).toBe(0);
  expect(output).toContain('Healed step 2.1: button "Save" → button "Save changes"');
  expect([text('save.flow.yaml'), text('save.flow.yaml.fingerprints.json')]).toEqual([
    flow,
    fingerprints,
  ]);

  expect((await heal()).output).toContain('+ button "Save changes"');
  expect((await heal('accept')).output).toContain('Changed 1 target in save.flow.yaml');
  expect(text('save.flow.yaml')).toBe(
    flow.replace(/role: .*\r\n.*/, '{ role: button, name: Save changes } # not the link'),
  );
  expect(JSON.parse(text('save.flow.yaml.fingerprints.json'))).toEqual({ tests: {} });
});

test("a failed run's heal can be rejected but not accepted, and isn't tried again", async () => {
  using project = await setUp();
  const { site, folder, run, heal } = project;
  await run();
  site.show('reworded');
  writeFileSync(join(folder.path, 'note.test.yaml'), note.replace('Did Save', 'Saved'));
  expect((await run()).code).toBe(1);
  expect(await heal('accept')).toMatchObject({
    code: 2,
    output: expect.stringContaining("didn't pass"),
  });
  expect((await heal('reject', '1')).code).toBe(0);
  const { output } = await run();
  expect(output).toContain('Not healed: button "Save changes" was rejected as a heal');
  expect(output).toContain('{"role":"button","name":"Save changes"}');
});

test('a read-only folder is left alone', async () => {
  using project = await setUp();
  const { site, folder } = project;
  chmodSync(folder.path, 0o555);
  using elsewhere = scratchFolder();
  const { code } = await runIn(
    elsewhere,
    [folder.path, '--base-url', site.url, '--no-video'],
    thawed,
  );
  chmodSync(folder.path, 0o700);
  expect([code, existsSync(join(folder.path, 'save.flow.yaml.fingerprints.json'))]).toEqual([
    0,
    false,
  ]);
});

import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { expectAccessible, expectPage, useStudio } from '../studio/support/studio.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { filesIn, startTeams } from './support.ts';

const studio = useStudio({ slots: 1 });
const team = startTeams(studio);
const nothing = { code: 0, output: 'Nothing to change.\n' };
const pathsIn = (folder: string) => Object.keys(filesIn(folder));

describe('pull and push', () => {
  test('pulled files run with no server, follow changes there, and keep their comments', async () => {
    const { api, cli, shop, edit, upload, contents, run } = await team('pulling');
    const { open, pay } = await shop();
    using folder = scratchFolder();
    const at = (path: string) => join(folder.path, 't', path);
    const pull = () => cli(folder.path, 'pull', 't');
    const push = () => cli(folder.path, 'push', 't');

    expect((await pull()).code).toBe(0);
    expect(pathsIn(at(''))).toEqual([
      '.files/a.test.yaml',
      '.files/words.csv',
      'Flows/open-the-till.test.yaml',
      'Shop/Till/pay.test.yaml',
      'matinee-lock.json',
    ]);
    const { results } = await runIn(folder, ['t', '--no-video'], {
      MATINEE_FROZEN_FINGERPRINTS: undefined,
    });
    expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);
    appendFileSync(at('Shop/Till/pay.test.yaml'), '# Ask Kim about this\n');
    expect((await push()).output).toMatch(
      /^fingerprints t\/Shop\/Till\/pay.test.yaml\nMade 1 change/,
    );
    expect((await api.get(`/ui-tests/${pay.id}/fingerprints`)).fingerprints).toHaveLength(1);
    expect(await api.get(`/ui-tests/${pay.id}`)).toEqual(pay);

    const before = [filesIn(at('')), await contents()];
    expect([await pull(), await push()]).toEqual([nothing, nothing]);
    expect([filesIn(at('')), await contents()]).toEqual(before);

    await edit(open.id, { name: 'Start', folder: 'Parts' });
    await edit(pay.id, { rows: await upload('words.csv', 'word\nin\n') });
    expect((await pull()).output).toMatch(/moved +t\/Parts\/open-the-till/);
    expect(readFileSync(at('.files/words.csv'), 'utf8')).toBe('word\nin\n');
    expect(readFileSync(at('Shop/Till/pay.test.yaml'), 'utf8')).toMatch(
      /test: \.\.\/\.\.\/Parts\/open-the-till.test.yaml.*# Ask Kim/s,
    );

    // On a server that has never had them, the same files are new tests.
    const other = await team('elsewhere');
    expect((await other.cli(folder.path, 'push', 't')).output).toContain('Made 2 changes');
    const copy = (await other.contents()).tests.find((each) => each.test.name === 'Pay');
    expect(copy.fingerprints).toHaveLength(1);
    expect(copy.test.allowErrors).toEqual(['**/log']);
    expect((await other.run(copy.id)).status).toBe('passed');
    expect(await other.cli(folder.path, 'pull', 't')).toEqual(nothing);
    expect(await push()).toEqual(nothing);
    expect((await run(pay.id)).status).toBe('passed');
  });

  test('neither overwrites a newer change on the other side', async () => {
    const { api, cli, save, edit, contents } = await team('clashing');
    const [one, two] = [await save({ name: 'One' }), await save({ name: 'Two' })];
    using folder = scratchFolder();
    const sync = (...args: string[]) => cli(folder.path, ...args, '.');
    await sync('pull');
    appendFileSync(join(folder.path, 'one.test.yaml'), 'owner: Here\n');
    await edit(two.id, { owner: 'There' });
    expect((await sync('push')).output).toMatch(
      /changed +one.test.yaml\ntwo.test.yaml was not pushed: the server has version 2, which A editor saved/,
    );
    expect((await api.get(`/ui-tests/${two.id}`)).owner).toBe('There');

    appendFileSync(join(folder.path, 'two.test.yaml'), 'owner: Here\n');
    rmSync(join(folder.path, 'one.test.yaml'));
    await edit(one.id, { owner: 'There' });
    const before = [filesIn(folder.path), await contents()];
    for (const command of ['pull', 'push']) {
      expect(await sync(command)).toEqual({
        code: 1,
        output: expect.stringMatching(
          /one.test.yaml: deleted here, and the server has version 3.*\ntwo.test.yaml: changed here, and/,
        ),
      });
    }
    expect((await sync('push', '--force', '--dry-run')).output).toContain(
      '2 changes would be made',
    );
    expect([filesIn(folder.path), await contents()]).toEqual(before);
    await sync('pull', '--force');
    expect(folder.read('two.test.yaml').toString()).toContain('owner: There');

    // A save that lands between a push's reading and its writing.
    const { tests } = await contents();
    await edit(two.id, { owner: 'Faster' });
    const changes = tests.map(({ id, revision }) => ({ key: id, from: revision, folder: '' }));
    expect(await api.call('POST', '/ui-tests/changes', { changes })).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining('"Two"') },
    });
    expect((await api.get('/ui-tests')).total).toBe(2);
  });

  test('a sub-flow with no .test in its name stays in step, also once nothing uses it', async () => {
    const { api, cli, save, edit } = await team('flows');
    const flow = await save({ name: 'Flow' });
    await save({ name: 'User', steps: [{ type: 'use', test: flow.id }] });
    using folder = scratchFolder();
    const at = (path: string) => join(folder.path, path);
    await cli(folder.path, 'pull', '.');
    renameSync(at('flow.test.yaml'), at('flow.yaml'));
    writeFileSync(
      at('user.test.yaml'),
      String(folder.read('user.test.yaml')).replace('flow.test', 'flow'),
    );
    expect((await cli(folder.path, 'push', '.')).code).toBe(0);

    writeFileSync(at('user.test.yaml'), 'name: User\nsteps: [{ type: back }]');
    expect((await cli(folder.path, 'push', '.')).code).toBe(0);
    expect((await api.get('/ui-tests?deleted=true')).tests).toEqual([]);
    await edit(flow.id, { description: 'Edited there' });
    await cli(folder.path, 'pull', '.');
    expect(pathsIn(folder.path)).toEqual(['flow.yaml', 'matinee-lock.json', 'user.test.yaml']);
    expect(String(folder.read('flow.yaml'))).toContain('Edited there');
  });

  test('a moved file keeps its test, and deletions go both ways but spare a sub-flow in use', async () => {
    const { api, cli, save } = await team('moving');
    const [moved, dropped, gone, used] = await Promise.all(
      ['Moved', 'Dropped', 'Gone', 'Used'].map((name) => save({ name })),
    );
    using folder = scratchFolder();
    const at = (path: string) => join(folder.path, path);
    await cli(folder.path, 'pull', '.');
    mkdirSync(at('New'));
    renameSync(at('moved.test.yaml'), at('New/other.test.yaml'));
    appendFileSync(at('New/other.test.yaml'), '  - { type: back }\n');
    rmSync(at('dropped.test.yaml'));
    await api.delete(`/ui-tests/${gone.id}`);
    await save({ name: 'User', steps: [{ type: 'use', test: used.id }] });
    expect((await cli(folder.path, 'push', '.')).code).toBe(0);
    expect(await api.get(`/ui-tests/${moved.id}`)).toMatchObject({ folder: 'New', version: 2 });
    expect((await api.get('/ui-tests?deleted=true')).tests.map(({ id }) => id)).toEqual([
      dropped.id,
      gone.id,
    ]);

    rmSync(at('used.test.yaml'));
    writeFileSync(
      at('lost.test.yaml'),
      'name: Lost\nsteps: [{ type: use, test: nowhere.test.yaml }]',
    );
    expect(await cli(folder.path, 'push', '.')).toEqual({
      code: 2,
      output: expect.stringMatching(
        /used.test.yaml can't be deleted: "User" uses it.*\nlost.test.yaml: the sub-flow "nowhere.test.yaml" is not/,
      ),
    });
    await cli(folder.path, 'pull', '.');
    expect(pathsIn(folder.path)).toEqual([
      'New/other.test.yaml',
      'lost.test.yaml',
      'matinee-lock.json',
      'used.test.yaml',
      'user.test.yaml',
    ]);
  });

  test('odd names stay inside the folder, apart on any file system, and come back as they were', async () => {
    const { cli, save, upload, contents } = await team('odd');
    const names = [
      '../../up',
      'a/b',
      'Same',
      'same',
      'SAME',
      'con',
      '..',
      'é',
      'e\u0301',
      '日本'.repeat(200),
      'a\nb',
    ];
    const folders = [
      '..',
      '../..',
      'Shop',
      'shop',
      '.git',
      'node_modules',
      'a\\b:c',
      'end.',
      'é',
      'e\u0301',
      'matinee-lock.json',
    ];
    for (const [index, name] of names.entries()) {
      const files = [await upload(name.replace('\n', ' ').slice(0, 200), `file ${index}`)];
      await save({ name, steps: [{ type: 'upload', target: 'a', files }] });
      await save({ name: 'Inside', folder: folders[index] });
    }
    using folder = scratchFolder();
    const before = await contents();
    expect((await cli(folder.path, 'pull', 'a/b/t')).output).toContain('Made 22 changes');
    const paths = pathsIn(folder.path);
    expect(new Set(paths.map((path) => path.normalize('NFD').toLowerCase())).size).toBe(34);
    expect(
      paths.filter((path) => !path.startsWith('a/b/t/') || /[\\:\n]|\/con\.|\.\//.test(path)),
    ).toEqual([]);
    for (const command of ['push', 'pull'])
      expect(await cli(folder.path, command, 'a/b/t')).toEqual(nothing);
    expect(await contents()).toEqual(before);

    mkdirSync(join(folder.path, 'linked'));
    symlinkSync('../a', join(folder.path, 'linked/.files'));
    expect(await cli(folder.path, 'pull', 'linked')).toEqual({
      code: 2,
      output: expect.stringContaining('a link or a file stands'),
    });
    expect(pathsIn(folder.path)).toEqual(paths);
  });
});

describe('a package', () => {
  test('carries tests with all that they need but secrets, through the command line and the studio', async () => {
    const from = await team('sending');
    const { pay } = await from.shop();
    expect((await from.run(pay.id)).status).toBe('passed');
    await from.api.put('/secrets/PIN', { value: 'hidden-pin' });
    await from.save({ name: 'Left behind' });
    await from.save({
      name: 'Refund',
      folder: 'Shop',
      storageStateId: 'the-manager',
      http: {
        credentials: { username: 'kim', password: 'hidden-password' },
        headers: { 'X-Api-Key': 'hidden-key' },
      },
      steps: [{ type: 'type', value: '{{secret.PIN}}' }],
    });
    using folder = scratchFolder();
    expect(
      (await from.cli(folder.path, 'package', 'export', 'p.zip', '--folder', 'Shop')).code,
    ).toBe(0);
    expect(Buffer.concat(Object.values(unzipSync(folder.read('p.zip')))).toString()).not.toContain(
      'hidden-',
    );

    const to = await team('receiving');
    expect(
      (await to.cli(folder.path, 'package', 'import', 'p.zip', '--folder', 'In')).output,
    ).toMatch(
      /Imported 3 tests and 2 files.*HEADER_X_API_KEY.*HTTP_PASSWORD.*Set the secret PIN.*sign-in for "Refund"/s,
    );
    const copy = (await to.contents()).tests.find((each) => each.test.name === 'Pay');
    expect(copy).toMatchObject({
      test: { allowErrors: ['**/log'] },
      revision: { folder: 'In/Shop/Till' },
      fingerprints: [{ field: 'target' }],
    });
    expect((await to.run(copy.id)).runs.map(({ status }) => status)).toEqual(['passed', 'passed']);

    const sender = await studio.open('/ui/tests', from.api.token);
    for (const name of ['Pay', 'Refund']) await sender.getByRole('checkbox', { name }).check();
    const [download] = await Promise.all([
      sender.waitForEvent('download'),
      sender.getByRole('button', { name: 'Export', exact: true }).click(),
    ]);
    await download.saveAs(join(folder.path, download.suggestedFilename()));
    const page = await studio.open('/ui/tests', to.api.token);
    await page.getByRole('button', { name: 'Import', exact: true }).click();
    await page.locator('input[type=file]').setInputFiles(join(folder.path, 'tests.matinee.zip'));
    await expectPage(page.getByRole('group', { name: 'tests.matinee.zip' })).toContainText(
      /3 tests, 2 files.*PIN.*“Refund”/s,
    );
    await expectAccessible(page);
    expect((await to.api.get('/ui-tests')).total).toBe(3);
    await page.getByRole('button', { name: 'Import 3 tests' }).click();
    await expectPage(page.locator('tbody a[href^="/ui/tests/"]')).toHaveCount(6);
  });
});

import { startServices } from '@matinee/testing';
import { strToU8, zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { recordingsService } from '../index.ts';

const { api, dispose } = await startServices([recordingsService]);
afterAll(dispose);

test('a package of format 1 opens, and a bad one is refused whole', async () => {
  // Written out, so that this goes on being what the first release wrote.
  const manifest = {
    format: 1,
    tests: [
      { path: 'a.test.yaml', folder: '' },
      { path: 'B/b.test.yaml', folder: 'B' },
    ],
    files: [{ path: '.files/r.csv', name: 'r.csv', contentType: 'text/csv' }],
  };
  const good = {
    'matinee-package.json': JSON.stringify(manifest),
    'a.test.yaml': 'name: A\nsteps: [{ type: reload }]',
    'B/b.test.yaml': 'name: B\nrows: ../.files/r.csv\nsteps: [{ type: use, test: ../a.test.yaml }]',
    '.files/r.csv': 'n\n1\n',
  };
  const zip = (change = {}, top = '', level = 1) =>
    Buffer.from(
      zipSync(
        Object.fromEntries(
          Object.entries({ ...good, ...change }).map(([path, text]) => [top + path, strToU8(text)]),
        ),
        { level },
      ),
    );
  const claiming = (size: number, bytes: Buffer) => {
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    return bytes;
  };
  const flipped = zip({}, '', 0);
  flipped.write('Z', flipped.indexOf('name: A') + 6);
  const bad = [
    [Buffer.from('name: A'), /not a package/],
    [zip().subarray(0, 300), /damaged/],
    [flipped, /a.test.yaml has the wrong checksum/],
    [zip({ '../up.txt': 'a' }), /invalid relative path/],
    [zip({ '/etc/a': 'a' }), /absolute path/],
    [claiming(2 ** 30, zip()), /at most 200 MB when unpacked/],
    [claiming(4, zip({ '.files/r.csv': '0'.repeat(2 ** 22) })), /too many bytes/],
    [zip({ 'matinee-package.json': '{"format":2}' }), /a newer Matinee wrote this/],
    [
      zip({ 'B/b.test.yaml': 'name: B\nsteps: [{ type: clik }]' }),
      /B\/b.test.yaml: line 2.*"click"/,
    ],
    [
      zip({ 'B/b.test.yaml': 'name: B\nrows: ../../x.csv\nsteps: []' }),
      /"..\/..\/x.csv" is not in the package/,
    ],
    [zip({ '.files/r.csv': 'n\n' }), /r.csv: .*no rows/],
    // Only the database refuses this, after the first test and the file are in.
    [zip({ 'a.test.yaml': 'name: "A\\0"\nsteps: []' }), /NUL/],
  ];
  for (const [bytes, error] of bad)
    expect(await api.call('POST', '/ui-packages/import', bytes)).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(error) },
    });
  expect([(await api.get('/ui-tests')).tests, (await api.get('/ui-files')).files]).toEqual([
    [],
    [],
  ]);

  const {
    tests: [a, b],
  } = await api.post('/ui-packages/import', zip({}, 'zipped again/'));
  const {
    files: [rows],
  } = await api.get('/ui-files');
  expect(await api.get(`/ui-tests/${b.id}`)).toMatchObject({
    folder: 'B',
    rows: rows.id,
    steps: [{ test: a.id }],
  });
});

import { openAsBlob, statSync, writeFileSync } from 'node:fs';
import { asUpload, dataOf } from '@matinee/api-client';
import { BadInput, counted } from '@matinee/basics';
import { packageLimits } from '@matinee/portable/package';
import { faultIn, isFile } from '../run/load/files.ts';
import { Connection } from '../run/server/connection.ts';
import { oneLine, paint } from '../style.ts';
import type { ExportOptions, ImportOptions } from './options.ts';

export async function exportPackage(
  file: string,
  { server, namespace, id, folder, tag }: ExportOptions,
): Promise<void> {
  const body = { ids: id ?? [], tags: tag ?? [], folders: folder ?? ((id ?? tag) ? [] : ['']) };
  const data = await new Connection(server, namespace).persist((api) =>
    dataOf(api.POST('/api/v1/ui-packages/export', { body, parseAs: 'arrayBuffer' })),
  );
  try {
    writeFileSync(file, new Uint8Array(data));
  } catch (error) {
    throw faultIn(file, error);
  }
  console.log(`Wrote ${file}.`);
}

export async function importPackage(
  file: string,
  { server, namespace, folder, dryRun }: ImportOptions,
): Promise<void> {
  if (!isFile(file)) throw new BadInput(`${file}: there is no such file`);
  if (statSync(file).size > packageLimits.megabytes * 2 ** 20)
    throw new BadInput(`${file}: a package can be at most ${packageLimits.megabytes} MB`);
  const params = { query: { folder, dryRun: dryRun ? 'true' : 'false' } } as const;
  const upload = asUpload(await openAsBlob(file));
  const { tests, fileCount, secrets } = await new Connection(server, namespace).once((api) =>
    dataOf(api.POST('/api/v1/ui-packages/import', { params, ...upload })),
  );
  for (const test of tests)
    console.log(oneLine([test.folder, test.name].filter(Boolean).join(' / ')));
  console.log(
    `${dryRun ? 'Would import' : 'Imported'} ${counted(tests.length, 'test')} and ${counted(fileCount, 'file')}.`,
  );
  const needs = [
    ...secrets.map(({ name, isSet }) =>
      isSet
        ? `They use the secret ${name}, which is set here.`
        : `Set the secret ${name} before you run them.`,
    ),
    ...tests
      .filter(({ needsSignIn }) => needsSignIn)
      .map(({ name }) => `Choose a saved sign-in for "${name}".`),
  ];
  for (const need of needs) console.log(paint('yellow', oneLine(need)));
}

import { BadInput } from '@matinee/basics';
import { type Keyring, keyringOf, Settings, unseal } from '@matinee/service-kit/stored';
import type { Client } from 'pg';
import { dataSettings, newKey } from '../up/data-folder.ts';
import { reportFindings } from './findings.ts';
import { folderOf, withInstallation } from './installation.ts';
import type { DataOptions } from './options.ts';
import { sealedValues } from './sealed-values.ts';

const maxPasses = 10;

/** Says whether every value is now under the first key. Each changes alone, so it can be cut short. */
async function reseal(database: Client, keys: Keyring): Promise<boolean> {
  const [current] = keys;
  let changed = 0;
  for (let pass = 0; pass < maxPasses; pass++) {
    const unopened: string[] = [];
    let isSettled = true;
    for await (const { table, ctid, sealed, context } of sealedValues(database)) {
      const opened = unseal(keys, sealed, context);
      if (!opened) unopened.push(context);
      if (!opened || opened.key === current) continue;
      isSettled = false;
      // A value that someone has saved meanwhile stays, and the next pass looks at it.
      const { rowCount } = await database.query(
        `UPDATE ${table} SET sealed = $1 WHERE ctid = $2 AND sealed = $3`,
        [current.seal(opened.text, context), ctid, sealed],
      );
      changed += rowCount ?? 0;
    }
    if (!isSettled) continue;
    console.log(`Values encrypted again: ${changed}.`);
    reportFindings(
      'No key that is set opens these. Save them anew or delete them, then run this again:',
      unopened,
    );
    return unopened.length === 0;
  }
  throw new Error('A service is still encrypting with the old key. Restart it first.');
}

export function rotateKey(options: DataOptions): Promise<void> {
  return withInstallation(options, async ({ database, settings, folder }) => {
    if (folderOf(options) === undefined || process.env.MATINEE_PII_ENCRYPTION_KEY) {
      if (await reseal(database, keyringOf(settings)))
        console.log('Everything is under MATINEE_PII_ENCRYPTION_KEY. No spare key is needed.');
      return;
    }
    if (!folder) throw new BadInput('Stop `matinee up` first: it reads its key as it starts.');

    // Both keys are saved before a value changes, so Matinee works wherever this is cut short.
    const saved = folder.keys();
    const keys = saved.spareEncryption
      ? saved
      : { ...saved, encryption: newKey(), spareEncryption: saved.encryption };
    folder.saveKeys(keys);
    const both = keyringOf(new Settings('cli', dataSettings(folder.root, keys)));
    if (!(await reseal(database, both))) return;
    const retired = folder.writePrivate(
      `keys-until-${new Date().toISOString().replaceAll(':', '')}.json`,
      JSON.stringify({ encryption: keys.spareEncryption }, null, 2),
    );
    folder.saveKeys({ ...keys, spareEncryption: undefined });
    console.log(
      `The new key is in ${folder.path('keys.json')}. Keep a copy of it.\nOlder backups need the old key, so move ${retired} to where you keep keys.`,
    );
  });
}

import { exportAppium, exportPlaywright } from '@matinee/codegen';
import { importTests } from '@matinee/codegen/import';
import { invalid, pack, type Packed, unpack } from '@matinee/service-kit';
import { maxValues, type Script, sizeOf, type Test } from '@matinee/steps';
import { decodeText, formatTest } from '@matinee/steps/text';
import { type Rows, rowsIn } from './rows.ts';

const maxImported = { values: 2 * maxValues, characters: 20 * 2 ** 20 };

export function readImport(
  file: Buffer,
  name: string,
): Packed<ReturnType<typeof importTests>[number]>[] {
  const tests = importTests(decodeText(file), name);
  const { values, characters } = sizeOf(tests);
  if (values > maxImported.values || characters > maxImported.characters)
    throw invalid(`${name} holds too many tests or steps for one import. Split it.`);
  return tests.map(pack);
}

export const readRows = (file: Buffer): string => JSON.stringify(rowsIn(file));

export const writeYaml = (test: Packed<Test>): string => formatTest(unpack(test));

export function writeCode(
  format: 'playwright' | 'appium',
  gathered: Packed<{ script: Script; rows: Rows; fileNames: Map<string, string> }>,
): string {
  const { script, rows, fileNames } = unpack(gathered);
  return (format === 'appium' ? exportAppium : exportPlaywright)(script, {
    rows: rows.length > 0 ? rows : undefined,
    filePath: (file) => fileNames.get(file) ?? file,
  });
}

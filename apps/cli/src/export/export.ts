import { exportPlaywright } from '@matinee/codegen';
import { parseRows, parseTestText } from '@matinee/steps/text';
import { BadInput } from '../bad-input.ts';
import { beside, faultIn, readAs } from '../run/load/files.ts';
import { readScript } from '../run/load/load-suite.ts';

export async function exportFile(file: string, format: string): Promise<string> {
  if (format !== 'playwright')
    throw new BadInput(`The format "${format}" is not available. Use --format playwright.`);
  const test = readAs(file, parseTestText);
  const rows =
    typeof test.rows === 'string' ? readAs(beside(file, test.rows), parseRows) : undefined;
  try {
    return exportPlaywright(await readScript(file, test), { rows });
  } catch (error) {
    throw faultIn(file, error);
  }
}

import { exportAppium, exportPlaywright } from '@matinee/codegen';
import { parseRows, parseTestText } from '@matinee/steps/text';
import { beside, faultIn, readAs } from '../run/load/files.ts';
import { readScript } from '../run/load/load-suite.ts';

export async function exportFile(file: string, format?: string): Promise<string> {
  const test = readAs(file, parseTestText);
  const rows =
    typeof test.rows === 'string' ? readAs(beside(file, test.rows), parseRows) : undefined;
  try {
    const isAppium = format === undefined ? test.platform === 'android' : format === 'appium';
    return (isAppium ? exportAppium : exportPlaywright)(await readScript(file, test), { rows });
  } catch (error) {
    throw faultIn(file, error);
  }
}

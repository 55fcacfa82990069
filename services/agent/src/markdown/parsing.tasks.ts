import { parseFile, type Source } from './markdown-file.ts';
import { itemsIn } from './reading.ts';

export { itemsIn, parseFile };

export function checkFiles(sources: Source[], rules: Source[]): void {
  for (const source of sources) parseFile(source, rules);
}

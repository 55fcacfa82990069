import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** The name in the folder's package.json, which is the same in every checkout, else the folder's. */
export function suiteNameIn(folder: string): string {
  try {
    const manifest: unknown = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const name: unknown = Reflect.get(Object(manifest), 'name');
    if (typeof name === 'string' && name !== '') return name;
  } catch {
    // Not every suite is a Node.js project.
  }
  return basename(folder) || 'suite';
}

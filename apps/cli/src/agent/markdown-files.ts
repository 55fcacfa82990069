import { readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { BadInput } from '@matinee/basics';
import { readAs, testsUnder } from '../run/load/files.ts';

const folderFile = /^(setup|rules|teardown)\.md$/i;
const markdownFile = /^(?!readme\.md$).*\.md$/i;

/** The files to send, and the tests among them. The folders above a path lend it their setups and rules. */
export function readMarkdown(given: string[]): { path: string; text: string }[] {
  const files = new Set<string>();
  for (const path of given) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new BadInput(`${path}: there is no such file or folder`);
    const found = stats.isDirectory() ? testsUnder(path, new Set(), markdownFile) : [path];
    if (found.length === 0) throw new BadInput(`${path}: there is no Markdown file in it`);
    for (const file of found) files.add(resolve(file));

    // The working folder's own setup.md is more likely to be about the project than about tests.
    const folders = [resolve(stats.isDirectory() ? path : dirname(path))];
    for (
      let above = dirname(folders[0] ?? '');
      above.startsWith(resolve('.') + sep);
      above = dirname(above)
    )
      folders.push(above);
    for (const folder of folders)
      for (const name of readdirSync(folder))
        if (folderFile.test(name)) files.add(join(folder, name));
  }
  return [...files].map((file) => {
    const near = relative('.', file);
    const shown = near.startsWith('..') || isAbsolute(near) ? file : near;
    return { path: shown.split(sep).filter(Boolean).join('/'), text: readAs(file, String) };
  });
}

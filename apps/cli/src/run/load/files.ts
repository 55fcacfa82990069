import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { BadInput } from '@matinee/basics';
import { InvalidInput, type StorageState, storageStateSchema, validate } from '@matinee/steps';
import { decodeText, describeProblem, InvalidText } from '@matinee/steps/text';

const maxBytes = 50_000_000;
export const testFileName = /\.test\.(ya?ml|json)$/i;

/** A path as a person would type it here: relative if it is below the working folder. */
export function shortPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') || isAbsolute(near) ? resolve(path) : near || '.';
}

export function beside(file: string, reference: string): string {
  return shortPath(resolve(dirname(file), reference));
}

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Names the file in whatever is wrong with it. */
export function faultIn(file: string, error: unknown): unknown {
  if (error instanceof InvalidText)
    return new BadInput(error.problems.map((problem) => describeProblem(problem, file)).join('\n'));
  const isUnreadable = error instanceof Error && 'syscall' in error;
  return error instanceof InvalidInput || error instanceof SyntaxError || isUnreadable
    ? new BadInput(`${file}: ${error.message}`)
    : error;
}

export function readAs<Value>(file: string, parse: (text: string) => Value): Value {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw new BadInput(`${file}: there is no such file`);
    if (stats.size > maxBytes) throw new BadInput(`${file}: this is larger than 50 MB`);
    return parse(decodeText(readFileSync(file)));
  } catch (error) {
    throw faultIn(file, error);
  }
}

export function readStorageState(file: string): StorageState {
  return readAs(file, (text) => validate(storageStateSchema, JSON.parse(text)));
}

export function testsUnder(folder: string, seen: Set<string>, names = testFileName): string[] {
  if (seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .toSorted()
    .flatMap((name) => {
      const path = join(folder, name);
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
        return testsUnder(path, seen, names);
      return names.test(name) ? [path] : [];
    });
}

export function findTestFiles(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) throw new BadInput(`${path}: there is no such file or folder`);
      const found = stats.isDirectory() ? testsUnder(path, new Set()) : [path];
      if (found.length > 0) return found;
      throw new BadInput(`${path}: no tests found. Their files end in .test.yaml or .test.json.`);
    } catch (error) {
      throw faultIn(path, error);
    }
  });
  return [...new Set(files.map(shortPath))];
}

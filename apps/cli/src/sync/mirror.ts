import { createHash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { BadInput } from '@matinee/basics';
import { type Fingerprint, fingerprintsFor } from '@matinee/heal';
import { directoryOf, pathBeside, referencesIn } from '@matinee/portable';
import type { Test } from '@matinee/steps';
import { parseTestsText } from '@matinee/steps/text';
import { readFingerprints } from '../heal/fingerprint-file.ts';
import { faultIn, isFile, readAs, shortPath, testFileName, testsUnder } from '../run/load/files.ts';

export interface LocalTest {
  path: string;
  text: string;
  test: Test;
  fingerprints: Fingerprint[];
}

export const sha256 = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('hex');

const sameLines = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** The folder that mirrors a server. Its paths are relative to it, with `/` on every system. */
export class Mirror {
  private readonly hashes = new Map<string, string | undefined>();

  constructor(readonly root: string) {}

  locate = (path: string): string => shortPath(resolve(this.root, path));

  exists = (path: string): boolean => {
    try {
      return lstatSync(this.locate(path), { throwIfNoEntry: false }) !== undefined;
    } catch {
      // A file stands where the path has a folder.
      return false;
    }
  };

  /**
   * Reads every test, and reports all the files that are wrong at once. A sub-flow needs no `.test`
   * in its name if a test uses it, or if it is among the `known` paths.
   */
  readTests(known: string[]): LocalTest[] {
    const stats = statSync(this.root, { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) throw new BadInput(`${this.root}: this is not a folder`);
    const files = new Set((stats ? testsUnder(this.root, new Set()) : []).map(shortPath));
    const alsoRead = (path: string): void => {
      const isPlain = /\.(ya?ml|json)$/i.test(path) && !/(^|\/)\./.test(path);
      if (isPlain && !testFileName.test(path) && this.owns(path) && this.exists(path))
        files.add(this.locate(path));
    };
    for (const path of known) alsoRead(path);
    const tests: LocalTest[] = [];
    const faults: string[] = [];
    for (const file of files) {
      try {
        const local = this.readTest(file);
        tests.push(local);
        for (const { kind, value } of referencesIn(local.test))
          if (kind === 'test') alsoRead(pathBeside(local.path, value));
      } catch (error) {
        if (!(error instanceof BadInput)) throw error;
        faults.push(error.message);
      }
    }
    if (faults.length > 0) throw new BadInput(faults.join('\n'));
    return tests;
  }

  /** Of a file as it was when this was first asked. Nothing, if there is no such file. */
  hashOf(path: string): string | undefined {
    if (!this.hashes.has(path)) {
      const isThere = this.exists(path) && isFile(this.locate(path));
      this.hashes.set(path, isThere ? sha256(readFileSync(this.locate(path))) : undefined);
    }
    return this.hashes.get(path);
  }

  /** Whether a change to this path stays in the folder: it neither climbs out nor follows a link. */
  owns(path: string): boolean {
    if (/^(\/|\.\.(\/|$))/.test(path)) return false;
    for (let above = directoryOf(path); above !== ''; above = directoryOf(above))
      if (this.exists(above) && !lstatSync(this.locate(above)).isDirectory()) return false;
    return true;
  }

  /** Writes and deletes files. A file that already has its content is left alone. */
  change(writes: Map<string, string | Uint8Array>, removals: string[] = []): void {
    const outside = [...writes.keys(), ...removals].find((path) => !this.owns(path));
    if (outside !== undefined)
      throw new BadInput(
        `${this.locate(outside)}: a link or a file stands where this needs a folder. Nothing was changed.`,
      );
    try {
      for (const [path, content] of writes) this.write(this.locate(path), content);
      for (const path of removals) if (!writes.has(path)) this.remove(path);
    } catch (error) {
      throw faultIn(this.root, error);
    }
  }

  private readTest(file: string): LocalTest {
    const { text, test } = readAs(file, (read) => {
      const [first, second] = parseTestsText(read);
      if (second)
        throw second.locate([
          { path: [], message: 'to pull or push, keep each test in a file of its own' },
        ]);
      return { text: read, test: first.test };
    });
    const path = relative(this.root, file).replaceAll(sep, '/');
    return {
      path,
      text,
      test,
      fingerprints: fingerprintsFor(test, readFingerprints(file)(test.name)),
    };
  }

  private write(file: string, content: string | Uint8Array): void {
    if (
      typeof content === 'string' &&
      isFile(file) &&
      sameLines(readFileSync(file, 'utf8')) === sameLines(content)
    )
      return;
    mkdirSync(dirname(file), { recursive: true });
    const part = join(dirname(file), `.${process.pid}.part`);
    writeFileSync(part, content, { flag: 'wx' });
    renameSync(part, file);
  }

  private remove(path: string): void {
    rmSync(this.locate(path), { force: true });
    for (let above = directoryOf(path); above !== ''; above = directoryOf(above)) {
      if (!this.exists(above) || readdirSync(this.locate(above)).length > 0) return;
      rmdirSync(this.locate(above));
    }
  }
}

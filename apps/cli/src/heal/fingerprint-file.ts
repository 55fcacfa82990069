import { renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Fingerprint, fingerprintsFor, slotId } from '@matinee/heal';
import {
  fingerprintFileOf,
  type FingerprintsByName as ByName,
  formatFingerprints,
  parseFingerprints,
} from '@matinee/portable';
import type { Test } from '@matinee/steps';
import { parseTestsText } from '@matinee/steps/text';
import { isFile, readAs } from '../run/load/files.ts';

const testsIn = (file: string): Test[] => readAs(file, parseTestsText).map(({ test }) => test);

function read(testFile: string): ByName {
  const file = fingerprintFileOf(testFile);
  return isFile(file) ? readAs(file, parseFingerprints) : new Map();
}

/** A file's only test keeps its fingerprints when it is renamed. */
function listFor(stored: ByName, name: string, isAlone: () => boolean): Fingerprint[] {
  const [only = []] = stored.values();
  return stored.get(name) ?? (stored.size === 1 && isAlone() ? only : []);
}

/** Gives the fingerprints of each test in a file, by the test's name. */
export function readFingerprints(testFile: string): (name: string) => Fingerprint[] {
  const stored = read(testFile);
  return (name) => listFor(stored, name, () => testsIn(testFile).length === 1);
}

/** Its permissions say so, which holds for an administrator too. */
export function isReadOnly(testFile: string): boolean {
  const modes = [dirname(testFile), fingerprintFileOf(testFile)].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.mode ?? 0o200,
  );
  return modes.some((mode) => (mode & 0o222) === 0);
}

/** Rewrites the file beside a test file, and leaves out what its tests have no target for. */
export function changeFingerprints(
  testFile: string,
  change: (name: string, stored: Fingerprint[]) => Fingerprint[],
  tests = testsIn(testFile),
): void {
  const stored = read(testFile);
  const byName: ByName = new Map();
  for (const test of tests) {
    const earlier = listFor(stored, test.name, () => tests.length === 1);
    const own = fingerprintsFor(test, change(test.name, earlier));
    const all = [...(byName.get(test.name) ?? []), ...own];
    if (all.length > 0)
      byName.set(test.name, [...new Map(all.map((each) => [slotId(each), each])).values()]);
  }
  if (byName.size === 0 && stored.size === 0) return;
  const file = fingerprintFileOf(testFile);
  const part = `${file}.${process.pid}.part`;
  writeFileSync(part, formatFingerprints(byName));
  renameSync(part, file);
}

import { renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Fingerprint, fingerprintSchema, fingerprintsFor, slotId } from '@matinee/heal';
import { type Test, validate } from '@matinee/steps';
import { parseTestsText } from '@matinee/steps/text';
import { z } from 'zod';
import { isFile, readAs } from '../run/load/files.ts';

const fileSchema = z.object({ tests: z.record(z.string(), z.array(fingerprintSchema)) });
type ByName = Map<string, Fingerprint[]>;

export const fingerprintFileOf = (testFile: string): string => `${testFile}.fingerprints.json`;

const testsIn = (file: string): Test[] => readAs(file, parseTestsText).map(({ test }) => test);

function read(testFile: string): ByName {
  const file = fingerprintFileOf(testFile);
  if (!isFile(file)) return new Map();
  const { tests } = readAs(file, (text) => validate(fileSchema, JSON.parse(text)));
  return new Map(Object.entries(tests));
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

/** One line for each fingerprint, in the order of the steps, so that a diff shows which changed. */
function format(byName: ByName): string {
  const lists = [...byName].map(([name, fingerprints]) => {
    const lines = fingerprints.map(
      (each) => `      ${JSON.stringify(fingerprintSchema.parse(each))}`,
    );
    return `    ${JSON.stringify(name)}: [\n${lines.join(',\n')}\n    ]`;
  });
  return `{\n  "tests": {\n${lists.join(',\n')}\n  }\n}\n`;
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
  writeFileSync(part, format(byName));
  renameSync(part, file);
}

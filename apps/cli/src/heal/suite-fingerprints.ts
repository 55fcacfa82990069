import { messageOf } from '@matinee/basics';
import { type Fingerprint, fingerprintsFor, ownTest, withTaken } from '@matinee/heal';
import type { ReportedResult } from '@matinee/results';
import type { Test } from '@matinee/steps';
import type { PlannedRun, Suite } from '../run/suite.ts';
import { changeFingerprints, isReadOnly, readFingerprints } from './fingerprint-file.ts';

/** The test, or the sub-flow, that a run's fingerprints and heals call `source`. */
export function sourceOf(
  { file, script }: PlannedRun,
  source: string,
): { file: string; test?: Test } {
  return source === ownTest
    ? { file, test: script.test }
    : { file: source, test: script.subflows[source] };
}

/** Gives each run the fingerprints beside its test and its sub-flows. */
export function loadFingerprints({ runs }: Suite): void {
  const files = new Map<string, ReturnType<typeof readFingerprints>>();
  for (const run of runs) {
    run.fingerprints = {};
    for (const source of [ownTest, ...Object.keys(run.script.subflows)]) {
      const { file, test } = sourceOf(run, source);
      const listOf = files.get(file) ?? readFingerprints(file);
      files.set(file, listOf);
      const own = test ? fingerprintsFor(test, listOf(test.name)) : [];
      // With no list, none are taken, and none could be kept.
      if (own.length > 0 || !isReadOnly(file)) run.fingerprints[source] = own;
    }
  }
}

/** Moves the fingerprints that runs took out of their results and into files. Gives what went wrong. */
export function saveFingerprints(
  { runs }: Suite,
  results: ReportedResult[],
  isFrozen = false,
): string[] {
  const taken = new Map<string, Map<string, Fingerprint[]>>();
  for (const [index, run] of runs.entries()) {
    const extras = results[index]?.resultData.extras;
    for (const [source, fingerprints] of Object.entries(extras?.fingerprints ?? {})) {
      const { file, test } = sourceOf(run, source);
      if (!test || isFrozen || isReadOnly(file)) continue;
      const byName = taken.get(file) ?? new Map<string, Fingerprint[]>();
      const known = fingerprintsFor(test, withTaken(byName.get(test.name) ?? [], fingerprints));
      taken.set(file, byName.set(test.name, known));
    }
    delete extras?.fingerprints;
  }
  return [...taken].flatMap(([file, byName]) => {
    try {
      changeFingerprints(file, (name, stored) => withTaken(stored, byName.get(name) ?? []));
      return [];
    } catch (error) {
      return `The fingerprints of ${file} couldn't be saved: ${messageOf(error)}`;
    }
  });
}

import { type Fingerprint, fingerprintSchema } from '@matinee/heal';
import { validate } from '@matinee/steps';
import { z } from 'zod';

export type FingerprintsByName = Map<string, Fingerprint[]>;

const fileSchema = z.object({ tests: z.record(z.string(), z.array(fingerprintSchema)) });

export const fingerprintFileOf = (testFile: string): string => `${testFile}.fingerprints.json`;

export function parseFingerprints(text: string): FingerprintsByName {
  return new Map(Object.entries(validate(fileSchema, JSON.parse(text)).tests));
}

/** One line for each fingerprint, in the order of the steps, so that a diff shows which changed. */
export function formatFingerprints(byName: FingerprintsByName): string {
  const lists = [...byName].map(([name, fingerprints]) => {
    const lines = fingerprints.map(
      (each) => `      ${JSON.stringify(fingerprintSchema.parse(each))}`,
    );
    return `    ${JSON.stringify(name)}: [\n${lines.join(',\n')}\n    ]`;
  });
  return `{\n  "tests": {\n${lists.join(',\n')}\n  }\n}\n`;
}

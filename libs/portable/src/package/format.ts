import type { Fingerprint } from '@matinee/heal';
import { folderSchema, shortText, type Test } from '@matinee/steps';
import { z } from 'zod';

/** A test's references are the `key`s of other tests and of files. */
export interface Package {
  tests: { key: string; folder: string; test: Test; fingerprints: Fingerprint[] }[];
  files: { key: string; name: string; contentType: string; data: Buffer }[];
}

export const manifestName = 'matinee-package.json';

/** Raise it when an older release would misread a package, and go on reading the older formats. */
export const packageFormat = 1;

export const packageLimits = {
  megabytes: 100,
  tests: 5000,
  entries: 25_000,
  fileMegabytes: 50,
  /** Of one test, or its fingerprints. */
  textMegabytes: 10,
  unpackedMegabytes: 200,
};

export const manifestSchema = z.object({
  format: z.literal(packageFormat),
  tests: z
    .array(z.object({ path: z.string().normalize('NFC'), folder: folderSchema }))
    .min(1)
    .max(packageLimits.tests),
  files: z
    .array(
      z.object({
        path: z.string().normalize('NFC'),
        name: shortText,
        contentType: z.string().regex(/^[ -~]{1,200}$/, 'is not a content type'),
      }),
    )
    .max(packageLimits.entries),
});
export type Manifest = z.infer<typeof manifestSchema>;

import { fingerprintSchema } from '@matinee/heal';
import { packageLimits } from '@matinee/portable/package';
import { nextCursor } from '@matinee/service-kit';
import { folderSchema, shortText, testSchema } from '@matinee/steps';
import { z } from 'zod';

const revisionSchema = z
  .strictObject({
    version: z.int().min(1).max(1_000_000_000),
    latestVersion: z.int().min(1).max(1_000_000_000),
    folder: folderSchema,
    deleted: z.boolean(),
  })
  .meta({ id: 'TestRevision' });

const contentSchema = z
  .object({
    id: z.string(),
    revision: revisionSchema,
    test: testSchema,
    fingerprints: z.array(fingerprintSchema),
    savedBy: z.string(),
    savedAt: z.date(),
  })
  .meta({ id: 'TestContent' });
export type Content = z.infer<typeof contentSchema>;

export const contentListSchema = z.object({
  tests: z.array(contentSchema),
  files: z
    .array(z.object({ id: z.string(), name: z.string(), hash: z.string().describe('SHA-256.') }))
    .describe('Those that the tests on this page name.'),
  nextCursor,
});

const changeSchema = z
  .strictObject({
    key: z
      .string()
      .min(1)
      .max(5000)
      .describe("A saved test's id, or any name by which `use` steps here refer to a new one."),
    from: revisionSchema.optional().describe('What was read of a saved test. None for a new one.'),
    folder: folderSchema,
    test: testSchema.optional().describe('None deletes it.'),
    fingerprints: z
      .array(fingerprintSchema)
      .max(10_000)
      .optional()
      .describe('In place of its own.'),
  })
  .refine(({ from, test }) => from ?? test, 'a new test needs "test"')
  .meta({ id: 'TestChange' });
export type Change = z.infer<typeof changeSchema>;

export const changesSchema = z.strictObject({ changes: z.array(changeSchema).max(10_000) });
export const appliedSchema = z.object({
  ids: z.array(z.string()).describe('One for each change.'),
});

export const selectionSchema = z.strictObject({
  ids: z.array(shortText).max(packageLimits.tests).default([]),
  folders: z.array(folderSchema).max(100).default([]).describe('"" holds every test.'),
  tags: z.array(shortText).max(100).default([]),
});
export type Selection = z.infer<typeof selectionSchema>;

export const importQuerySchema = z.object({
  folder: folderSchema.default('').describe("The package's folders go inside this one."),
  dryRun: z.enum(['true', 'false']).optional().describe('`true` checks it and saves nothing.'),
});
export type ImportQuery = z.infer<typeof importQuerySchema>;

export const importedSchema = z
  .object({
    tests: z.array(
      z.object({
        id: z.string().optional().describe('None in a dry run.'),
        name: z.string(),
        folder: z.string(),
        stepCount: z.int(),
        needsSignIn: z
          .boolean()
          .describe("It names a saved sign-in, which a package doesn't carry."),
      }),
    ),
    fileCount: z.int(),
    secrets: z
      .array(z.object({ name: z.string(), isSet: z.boolean() }))
      .describe('Those that the tests use, and whether this namespace has each.'),
  })
  .meta({ id: 'ImportedPackage' });
export type Imported = z.infer<typeof importedSchema>;

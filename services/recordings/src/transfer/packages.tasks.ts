import { type Package, readPackage, writePackage } from '@matinee/portable/package';
import { pack, type Packed, unpack } from '@matinee/service-kit';
import { secretsUsedBy, signInsUsedBy } from '@matinee/steps';
import { appIn } from '../files/apks.tasks.ts';
import type { App } from '../files/apks.ts';

type PackagedTest = Package['tests'][number];

export interface OpenedPackage {
  tests: (Pick<PackagedTest, 'key' | 'folder'> & {
    name: string;
    stepCount: number;
    needsSignIn: boolean;
    content: Packed<Pick<PackagedTest, 'test' | 'fingerprints'>>;
  })[];
  files: (Package['files'][number] & Partial<App>)[];
  secrets: string[];
}

export async function open(bytes: Buffer): Promise<OpenedPackage> {
  const { tests, files } = await readPackage(bytes);
  return {
    tests: tests.map(({ key, folder, test, fingerprints }) => ({
      key,
      folder,
      name: test.name,
      stepCount: test.steps.length,
      needsSignIn: signInsUsedBy({ test, subflows: {} }).length > 0,
      content: pack({ test, fingerprints }),
    })),
    files: files.map((file) => ({ ...file, ...appIn(file) })),
    secrets: [...new Set(tests.flatMap(({ test }) => secretsUsedBy({ test, subflows: {} })))],
  };
}

export function write(
  tests: Packed<PackagedTest>[],
  files: Package['files'],
  options: { isForViewer: boolean },
): Buffer {
  return writePackage({ tests: tests.map(unpack), files }, options);
}

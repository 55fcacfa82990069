import { fingerprintsFor } from '@matinee/heal';
import { InvalidInput, invalidInput, validate } from '@matinee/steps';
import { decodeText, parseRows, parseTestText } from '@matinee/steps/text';
import { z } from 'zod';
import { fingerprintFileOf, parseFingerprints } from '../fingerprints.ts';
import { pathBeside } from '../layout.ts';
import { describeReference, withReferences } from '../references.ts';
import { openArchive } from './archive.ts';
import {
  type Manifest,
  manifestName,
  manifestSchema,
  type Package,
  packageFormat,
  packageLimits,
} from './format.ts';

function parseManifest(text: string): Manifest {
  const value: unknown = JSON.parse(text);
  const { format } = validate(z.object({ format: z.int().min(1) }), value);
  if (format > packageFormat)
    throw invalidInput(
      `a newer Matinee wrote this, in format ${format}. This one reads up to format ${packageFormat}: upgrade it.`,
    );
  const manifest = validate(manifestSchema, value);
  const paths = [...manifest.tests, ...manifest.files].map(({ path }) => path);
  if (new Set(paths).size < paths.length) throw invalidInput('it lists a path twice');
  return manifest;
}

function parsed<Value>(path: string, data: Buffer, parse: (text: string) => Value): Value {
  try {
    return parse(decodeText(data));
  } catch (error) {
    if (!(error instanceof InvalidInput || error instanceof SyntaxError)) throw error;
    throw invalidInput(`${path}: ${error.message}`);
  }
}

/** Reads and checks all of a package, or throws InvalidInput. Its keys are its paths. */
export async function readPackage(bytes: Buffer): Promise<Package> {
  const archive = await openArchive(bytes);
  // A package that was unpacked and zipped again often gains a folder around it.
  const top = archive.has(manifestName)
    ? ''
    : [...archive.keys()]
        .find((path) => path.endsWith(`/${manifestName}`))
        ?.slice(0, -manifestName.length);
  if (top === undefined) throw invalidInput(`This is not a package: it has no ${manifestName}`);

  const read = (path: string, maxMegabytes: number): Promise<Buffer> => {
    const unpack = archive.get(top + path);
    if (!unpack) throw invalidInput(`The package lists ${path}, but doesn't hold it`);
    return unpack(maxMegabytes);
  };
  const readAs = async <Value>(path: string, parse: (text: string) => Value): Promise<Value> =>
    parsed(path, await read(path, packageLimits.textMegabytes), parse);

  const manifest = await readAs(manifestName, parseManifest);
  const files = new Map<string, Package['files'][number]>();
  for (const { path, ...file } of manifest.files) {
    const limit = /\.apk$/i.test(file.name) ? 'unpackedMegabytes' : 'fileMegabytes';
    files.set(path, { ...file, key: path, data: await read(path, packageLimits[limit]) });
  }

  const held = { file: files, test: new Set(manifest.tests.map(({ path }) => path)) };
  const tests: Package['tests'] = [];
  for (const { path, folder } of manifest.tests) {
    const test = withReferences(await readAs(path, parseTestText), (reference) => {
      const target = pathBeside(path, reference.value.normalize('NFC'));
      if (held[reference.kind].has(target)) return target;
      if (!reference.isNeeded) return undefined;
      throw invalidInput(`${path}: ${describeReference(reference)} is not in the package`);
    });
    const beside = fingerprintFileOf(path);
    const lists = archive.has(top + beside) ? await readAs(beside, parseFingerprints) : undefined;
    const fingerprints = fingerprintsFor(test, [...(lists?.values() ?? [])].flat());
    tests.push({ key: path, folder, test, fingerprints });
  }
  const tables = new Set<unknown>(tests.map(({ test }) => test.rows));
  // A row of totals stops a run, and must not keep a whole package from opening.
  for (const { key, data } of files.values())
    if (tables.has(key)) parsed(key, data, (text) => parseRows(text, { keepsSummaries: true }));
  return { tests, files: [...files.values()] };
}

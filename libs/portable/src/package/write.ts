import { invalidInput, withCredentials, withPasswords } from '@matinee/steps';
import { formatTest } from '@matinee/steps/text';
import { Zip, ZipDeflate } from 'fflate';
import { secretNamer, typedPassword } from '../credentials.ts';
import { fingerprintFileOf, formatFingerprints } from '../fingerprints.ts';
import { Layout, pathFrom } from '../layout.ts';
import { withReferences } from '../references.ts';
import {
  type Manifest,
  manifestName,
  type Package,
  packageFormat,
  packageLimits,
} from './format.ts';

const pieceBytes = 2 ** 18;

function* entriesOf(
  contents: Package,
  isForViewer: boolean,
): Generator<[path: string, data: string | Buffer]> {
  const layout = new Layout();
  layout.reserve(manifestName);
  const tests = contents.tests.map((each) => ({
    ...each,
    path: layout.placeTest(each.folder, each.test.name),
  }));
  const files = contents.files.map((each) => ({ ...each, path: layout.placeFile(each.name) }));
  const paths = new Map([...tests, ...files].map(({ key, path }) => [key, path]));
  const manifest: Manifest = {
    format: packageFormat,
    tests: tests.map(({ path, folder }) => ({ path, folder })),
    files: files.map(({ path, name, contentType }) => ({ path, name, contentType })),
  };
  yield [manifestName, `${JSON.stringify(manifest, null, 2)}\n`];

  const asSecret = secretNamer(tests.map(({ test }) => test));
  const safe = withPasswords(tests, (password) => asSecret(typedPassword, password));
  for (const [index, { path, test, fingerprints }] of tests.entries()) {
    const placed = withReferences(safe[index] ?? test, ({ value }) => {
      const target = paths.get(value);
      return target && pathFrom(path, target);
    });
    yield [path, formatTest(withCredentials(placed, asSecret, isForViewer))];
    if (fingerprints.length > 0)
      yield [fingerprintFileOf(path), formatFingerprints(new Map([[test.name, fingerprints]]))];
  }
  for (const { path, data } of files) yield [path, data];
}

/** A zip file in the layout of a pulled folder. It refuses to make one that couldn't be imported. */
export function writePackage(contents: Package, { isForViewer = false } = {}): Buffer {
  const { megabytes, unpackedMegabytes, entries } = packageLimits;
  const chunks: Uint8Array[] = [];
  const total = { zipped: 0, unpacked: 0, entries: 0 };
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    total.zipped += chunk.length;
    chunks.push(chunk);
  });
  const checkSize = (): void => {
    if (
      total.zipped > megabytes * 2 ** 20 ||
      total.unpacked > unpackedMegabytes * 2 ** 20 ||
      total.entries > entries
    )
      throw invalidInput(
        `A package can be ${megabytes} MB, or ${unpackedMegabytes} MB in ${entries} files when unpacked. Choose fewer tests.`,
      );
  };
  for (const [path, content] of entriesOf(contents, isForViewer)) {
    const data = typeof content === 'string' ? Buffer.from(content) : content;
    total.unpacked += data.length;
    total.entries++;
    const entry = new ZipDeflate(path);
    zip.add(entry);
    // In pieces, so that one that is too large is refused early.
    for (let start = 0; start <= data.length; start += pieceBytes) {
      entry.push(data.subarray(start, start + pieceBytes), start + pieceBytes > data.length);
      checkSize();
    }
  }
  zip.end();
  checkSize();
  return Buffer.concat(chunks);
}

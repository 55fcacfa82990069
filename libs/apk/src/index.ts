import { createRequire } from 'node:module';
import { messageOf } from '@matinee/basics';
import { unzipSync } from 'fflate';

export interface ApkFacts {
  package: string;
  versionName?: string;
  versionCode?: number;
}

export class BadApk extends Error {}

type ManifestParser = new (manifest: Buffer) => { parse: () => Record<string, unknown> };

const maxManifestBytes = 10 * 2 ** 20;
const manifestName = 'AndroidManifest.xml';

function manifestOf(apk: Buffer): Buffer {
  const names: string[] = [];
  let manifest: Uint8Array | undefined;
  try {
    manifest = unzipSync(apk, {
      filter: ({ name, originalSize }) =>
        names.push(name) > 0 && name === manifestName && originalSize <= maxManifestBytes,
    })[manifestName];
  } catch {
    throw new BadApk('This is not an APK: it is no ZIP file, or was cut short');
  }
  if (manifest) return Buffer.from(manifest);
  if (names.some((name) => name === 'BundleConfig.pb' || name.endsWith('.apk')))
    throw new BadApk(
      'This is a bundle of APKs. Make one APK of it with "bundletool build-apks --mode=universal"',
    );
  if (names.some((name) => name.startsWith('Payload/')))
    throw new BadApk('This is an iOS app, and iOS is not supported');
  throw new BadApk(`This is not an APK: it has no ${manifestName}`);
}

const chunkHeaderBytes = 8;

/** The parser goes from chunk to chunk by their sizes, and would stay on an empty one for ever. */
function checkChunks(manifest: Buffer): void {
  for (let at = chunkHeaderBytes; at + chunkHeaderBytes <= manifest.length;) {
    const size = manifest.readUInt32LE(at + 4);
    if (size < chunkHeaderBytes) throw new RangeError('A chunk is smaller than its header');
    at += size;
  }
}

export function readApk(apk: Buffer): ApkFacts {
  const manifest = manifestOf(apk);
  const Parser = createRequire(import.meta.url)(
    '@devicefarmer/adbkit-apkreader/lib/apkreader/parser/manifest',
  ) as ManifestParser;
  try {
    checkChunks(manifest);
    const { package: name, versionName, versionCode } = new Parser(manifest).parse();
    if (typeof name !== 'string' || !/^[A-Za-z]\w*(\.[A-Za-z]\w*)+$/.test(name))
      throw new Error('it names no package');
    return {
      package: name,
      versionName: typeof versionName === 'string' ? versionName : undefined,
      versionCode: typeof versionCode === 'number' ? versionCode : undefined,
    };
  } catch (error) {
    const isCrash = error instanceof TypeError || error instanceof RangeError;
    throw new BadApk(
      `The APK's ${manifestName} can't be read: ${isCrash ? 'it is damaged' : messageOf(error)}`,
    );
  }
}

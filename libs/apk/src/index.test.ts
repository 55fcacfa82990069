import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { BadApk, readApk } from './index.ts';

const zip = (files: Record<string, Uint8Array>) => Buffer.from(zipSync(files));
const text = strToU8('text');

test.each([
  ['a text file', Buffer.from('name: A'), 'no ZIP file'],
  [
    'a download that was cut short',
    zip({ 'AndroidManifest.xml': text }).subarray(0, 40),
    'cut short',
  ],
  ['an app bundle', zip({ 'BundleConfig.pb': text }), 'bundletool build-apks'],
  ['a set of split APKs', zip({ 'splits/base.apk': text }), 'bundletool build-apks'],
  ['an iOS app', zip({ 'Payload/Shop.app/Info.plist': text }), 'iOS is not supported'],
  ['another ZIP file', zip({ 'a.txt': text }), 'it has no AndroidManifest.xml'],
  [
    'a manifest with an empty chunk',
    zip({ 'AndroidManifest.xml': new Uint8Array(64) }),
    'it is damaged',
  ],
])('%s is refused with its cause', (_case, bytes, cause) => {
  expect(() => readApk(bytes)).toThrow(BadApk);
  expect(() => readApk(bytes)).toThrow(cause);
});

import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { messageOf } from '@matinee/basics';
import { InvalidInput, invalidInput } from '@matinee/steps';
import { type Entry, fromBufferPromise } from 'yauzl';
import { packageLimits } from './format.ts';

/** A zip file's entries by path. Each is unpacked only when it is asked for. */
export type Archive = Map<string, (maxMegabytes: number) => Promise<Buffer>>;

function damaged(error: unknown): never {
  if (error instanceof InvalidInput) throw error;
  const cause = messageOf(error).replace(/\. Either not a zip.*/, '');
  throw invalidInput(`This is not a package, or it is damaged: ${cause}`);
}

// The library refuses a path that leaves the archive, and an entry that outgrows its stated size.
async function list(bytes: Buffer): Promise<Archive> {
  const { entries, unpackedMegabytes } = packageLimits;
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > entries) throw invalidInput(`A package can hold at most ${entries} files`);

  async function unpack(entry: Entry, maxMegabytes: number): Promise<Buffer> {
    if (entry.uncompressedSize > maxMegabytes * 2 ** 20)
      throw invalidInput(`${entry.fileName}: this is larger than ${maxMegabytes} MB`);
    const data = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(data) !== entry.crc32) throw new Error(`${entry.fileName} has the wrong checksum`);
    return data;
  }

  const archive: Archive = new Map();
  const total = { zipped: 0, unpacked: 0 };
  for await (const entry of zip.eachEntry()) {
    const path = entry.fileName.normalize('NFC');
    total.zipped += entry.compressedSize;
    total.unpacked += entry.uncompressedSize;
    if (total.unpacked > unpackedMegabytes * 2 ** 20)
      throw invalidInput(`A package can be at most ${unpackedMegabytes} MB when unpacked`);
    if (total.zipped > bytes.length) throw new Error('its files overlap');
    if (archive.has(path)) throw new Error(`it holds ${path} twice`);
    archive.set(path, (maxMegabytes) => unpack(entry, maxMegabytes).catch(damaged));
  }
  return archive;
}

export const openArchive = (bytes: Buffer): Promise<Archive> => list(bytes).catch(damaged);

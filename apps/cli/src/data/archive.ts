import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { BadInput } from '@matinee/basics';
import { sha256 } from '@matinee/service-kit/stored';
import { extract, pack } from 'tar-stream';

export interface Entry {
  name: string;
  data: Buffer;
}

const lastName = 'checksum';
const maxEntryBytes = 2 ** 30;

const addTo = (sum: Hash, { name, data }: Entry): Hash => sum.update(`${sha256(data)}  ${name}\n`);

/** A tar file of the entries, and then of a checksum over their names, order and content. */
export function packArchive(entries: AsyncIterable<Entry>): Readable {
  const tar = pack();
  const put = ({ name, data }: Entry): Promise<void> =>
    new Promise((resolve, reject) => {
      tar.entry({ name, mode: 0o600 }, data, (error) => (error ? reject(error) : resolve()));
    });
  async function fill(): Promise<void> {
    const sum = createHash('sha256');
    for await (const entry of entries) {
      addTo(sum, entry);
      await put(entry);
    }
    await put({ name: lastName, data: Buffer.from(sum.digest('hex')) });
    tar.finalize();
  }
  fill().catch((error: Error) => tar.destroy(error));
  return Readable.from(tar);
}

async function* untar(path: string, refuse: (why: string) => Error): AsyncGenerator<Entry> {
  const tar = extract();
  const file = createReadStream(path).on('error', (error) => tar.destroy(error));
  let last: string | undefined;
  try {
    file.pipe(tar as unknown as NodeJS.WritableStream);
    for await (const entry of tar) {
      last = entry.header.name;
      if (entry.header.size > maxEntryBytes) throw new Error('The entry is too large');
      yield { name: last, data: await buffer(entry) };
    }
  } catch (error) {
    const { message, syscall } = error as NodeJS.ErrnoException;
    if (syscall) throw refuse(`can't be read: ${message}`);
    throw refuse(
      last === undefined ? 'is not a Matinee backup' : `is cut short or damaged at ${last}`,
    );
  } finally {
    file.destroy();
  }
}

/** Gives the entries one at a time. They are known to be whole only when it has ended. */
export async function* readArchive(path: string, shownAs: string): AsyncGenerator<Entry> {
  const refuse = (why: string): Error => new BadInput(`${shownAs} ${why}`);
  const sum = createHash('sha256');
  for await (const entry of untar(path, refuse)) {
    if (entry.name === lastName) {
      if (entry.data.toString() === sum.digest('hex')) return;
      throw refuse("is damaged: its content doesn't match its checksum");
    }
    addTo(sum, entry);
    yield entry;
  }
  throw refuse('is cut short: it ends before its checksum');
}

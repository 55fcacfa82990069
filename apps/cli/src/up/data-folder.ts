import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { BadInput, messageOf } from '@matinee/basics';
import { ServerFolder } from '@matinee/local-servers';
import { jsonCodec } from '@matinee/steps';
import { z } from 'zod';

const keysSchema = z.object({
  database: z.string(),
  broker: z.string(),
  service: z.string(),
  encryption: z.string(),
  /** The key before, until its rotation has ended. */
  spareEncryption: z.string().optional(),
});
export type Keys = z.infer<typeof keysSchema>;

export const readKeys = (folder: string): Keys =>
  jsonCodec('keys.json', keysSchema).decode(readFileSync(join(folder, 'keys.json'), 'utf8'));

export const newKey = (): string => randomBytes(32).toString('hex');

/** The settings that say where a data folder's blobs are, and what opens its secrets. */
export const dataSettings = (root: string, keys: Keys): Record<string, string | undefined> => ({
  MATINEE_PII_ENCRYPTION_KEY: keys.encryption,
  MATINEE_SPARE_ENCRYPTION_KEY: keys.spareEncryption,
  MATINEE_BLOB_DIR: join(root, 'blobs'),
});

function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      (error: NodeJS.ErrnoException) => error.code === 'EACCES',
    )
    .finally(() => socket.destroy());
}

// Not in the folder, because a socket's path is limited to about 100 bytes.
const lockOf = (folder: string): string =>
  `/tmp/matinee-${createHash('sha256').update(folder).digest('hex').slice(0, 24)}.lock`;

export const isInUse = (folder: string): Promise<boolean> => isListening(lockOf(folder));

/** The lock is a listening socket, which, unlike a file with a process id, ends with its process. */
async function lock(folder: string): Promise<Server> {
  const path = lockOf(folder);
  const refusal = new BadInput(
    `Another Matinee is using the data folder ${folder}. Stop it, or choose another with --data.`,
  );
  if (existsSync(path)) {
    if (await isListening(path)) throw refusal;
    rmSync(path, { force: true });
  }
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(path), 'listening').catch(() => Promise.reject(refusal));
  return server;
}

/** The folder that holds everything that `matinee up` stores. One process has it at a time. */
export class DataFolder extends ServerFolder {
  private constructor(
    root: string,
    private readonly held: Server,
  ) {
    super(root);
  }

  static async open(path: string): Promise<DataFolder> {
    try {
      mkdirSync(join(path, 'logs'), { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new BadInput(`--data: ${messageOf(error)}`);
    }
    const root = realpathSync(path);
    return new DataFolder(root, await lock(root));
  }

  keys(): Keys {
    const file = this.path('keys.json');
    if (!existsSync(file)) {
      if (existsSync(this.path('postgres')))
        throw new BadInput(
          `${file} is missing. The data in ${this.root} can't be opened without it.`,
        );
      this.saveKeys({
        database: newKey(),
        broker: newKey(),
        service: newKey(),
        encryption: newKey(),
      });
    }
    return readKeys(this.root);
  }

  saveKeys(keys: Keys): void {
    this.writePrivate('keys.json', JSON.stringify(keys, null, 2));
  }

  close(): void {
    this.held.close();
  }
}

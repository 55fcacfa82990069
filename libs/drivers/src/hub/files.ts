import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { invalidArgument } from './errors.ts';

const maxUploadedBytes = 200 * 2 ** 20;
const unfinished = /\.(crdownload|part|tmp)$|^\.(com\.google|org\.chromium)\./;

/** A session's own folder, with the files that its client sent and those that its browser saved. */
export class SessionFiles {
  readonly downloads: string;
  private readonly uploaded = new Set<unknown>();
  private uploadedBytes = 0;

  private constructor(readonly home: string) {
    this.downloads = join(home, 'downloads');
  }

  static async create(): Promise<SessionFiles> {
    const files = new SessionFiles(await mkdtemp(join(tmpdir(), 'matinee-hub-')));
    await mkdir(files.downloads);
    return files;
  }

  readonly isUploaded = (path: unknown): boolean => this.uploaded.has(path);

  demandUploaded(paths: unknown): void {
    if (!Array.isArray(paths) || !paths.every(this.isUploaded))
      throw invalidArgument(
        "A session can't name a file on the runner. Upload it to the session first.",
      );
  }

  /** Takes a ZIP of one file, in Base64. Gives the path to type into a file input. */
  async upload(zip: unknown): Promise<string> {
    const [file, another] = Object.entries(this.unzip(String(zip)));
    const name = file?.[0].split(/[\\/]/).at(-1) ?? '';
    if (!file || another || /^\.*$|\p{Cc}/u.test(name))
      throw invalidArgument('Send a ZIP archive of exactly one file');
    const folder = join(this.home, 'uploads', randomUUID());
    await mkdir(folder, { recursive: true });
    const path = join(folder, name);
    await writeFile(path, file[1]);
    this.uploaded.add(path);
    return path;
  }

  async listDownloads(): Promise<string[]> {
    return (await readdir(this.downloads)).filter((name) => !unfinished.test(name));
  }

  async readDownload(name: string): Promise<Buffer> {
    if (!(await this.listDownloads()).includes(name))
      throw invalidArgument(`This session has downloaded no file "${name}"`);
    return readFile(join(this.downloads, name));
  }

  async zipDownload(name: string): Promise<string> {
    const zip = zipSync({ [name]: await this.readDownload(name) }, { level: 0 });
    return Buffer.from(zip).toString('base64');
  }

  async deleteDownloads(): Promise<void> {
    for (const name of await this.listDownloads()) await rm(join(this.downloads, name));
  }

  async remove(): Promise<void> {
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }

  private unzip(zip: string): Record<string, Uint8Array> {
    let bytes = this.uploadedBytes;
    let files: Record<string, Uint8Array>;
    try {
      files = unzipSync(Buffer.from(zip, 'base64'), {
        filter: ({ size, originalSize }) =>
          (bytes += Math.max(size, originalSize)) <= maxUploadedBytes,
      });
    } catch {
      throw invalidArgument('file: this is not a ZIP archive in Base64');
    }
    if (bytes > maxUploadedBytes) throw invalidArgument('A session takes at most 200 MB of files');
    this.uploadedBytes = bytes;
    return files;
  }
}

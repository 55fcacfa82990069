import { posix } from 'node:path';

/** Hidden, so that `matinee run` never takes an upload for a test. */
export const filesFolder = '.files';

const maxNameBytes = 120;
const maxFolderBytes = 600;
const reserved = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

function cut(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** One part of a path that Linux, macOS and Windows can all hold. Its own result stays as it is. */
export function safeFileName(name: string, maxBytes = 240): string {
  const plain = name
    .normalize('NFC')
    .replaceAll(/[\p{Cc}\p{Cs}\p{Bidi_C}<>:"/\\|?*]|\{(?=\{)/gu, '-');
  const whole = reserved.test(plain) || /^\.git/i.test(plain) ? `_${plain}` : plain;
  const ending = cut(posix.extname(whole), 20);
  const fitted = cut(whole, maxBytes) === whole ? whole : cut(whole, maxBytes - 20) + ending;
  return fitted.replace(/[. ]$/, '_') || '_';
}

/** `matinee run` passes over hidden folders and node_modules. */
const safeFolderName = (name: string): string =>
  safeFileName(name.replace(/^(?=\.|node_modules$)/, '_'), maxNameBytes);

function stemOf(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['test'];
  return cut(words.join('-'), maxNameBytes);
}

// Some file systems take these for one name.
const folded = (path: string): string => path.normalize('NFD').toUpperCase().toLowerCase();

export function directoryOf(path: string): string {
  const directory = posix.dirname(path);
  return directory === '.' ? '' : directory;
}

export const pathFrom = (testPath: string, target: string): string =>
  posix.relative(`/${directoryOf(testPath)}`, `/${target}`);

export const pathBeside = (testPath: string, reference: string): string =>
  posix.isAbsolute(reference) ? reference : posix.join(directoryOf(testPath), reference);

/** Gives tests, folders and files their paths below a root. No two ever share one. */
export class Layout {
  private readonly taken = new Set<string>();
  private readonly lastNumber = new Map<string, number>();
  private readonly directories = new Map([['', '']]);
  private readonly folders = new Map([['', '']]);

  /** `exists` tells of what is on a disk besides. */
  constructor(private readonly exists: (path: string) => boolean = () => false) {}

  /** Notes that a directory stands for a folder, and so each one above it for the folder above. */
  pair(directory: string, folder: string): void {
    if (directory === '' || folder === '' || this.folders.has(directory)) return;
    this.folders.set(directory, folder);
    this.taken.add(folded(directory));
    if (!this.directories.has(folder)) this.directories.set(folder, directory);
    if (directory.split('/').length === folder.split('/').length)
      this.pair(directoryOf(directory), folder.split('/').slice(0, -1).join('/'));
  }

  reserve(path: string): void {
    this.taken.add(folded(path));
  }

  release(path: string): void {
    this.taken.delete(folded(path));
  }

  folderOf(directory: string): string {
    const known = this.folders.get(directory);
    if (known !== undefined) return known;
    const above = this.folderOf(directoryOf(directory));
    return [above, posix.basename(directory).normalize('NFC')].filter(Boolean).join('/');
  }

  directoryFor(folder: string): string {
    const known = this.directories.get(folder);
    if (known !== undefined) return known;
    const parts = folder.split('/');
    const name = safeFolderName(parts.pop() ?? '');
    const above = this.directoryFor(parts.join('/'));
    const stem = posix.join(Buffer.byteLength(above) > maxFolderBytes ? '' : above, name);
    const directory = this.claim(stem, '', () => false);
    this.directories.set(folder, directory);
    this.folders.set(directory, folder);
    return directory;
  }

  placeTest(folder: string, name: string): string {
    const stem = stemOf(name);
    return this.placeAs(folder, `${reserved.test(stem) ? '_' : ''}${stem}.test.yaml`);
  }

  placeAs(folder: string, fileName: string): string {
    const [ending = ''] = /(\.test)?\.\w+$/i.exec(fileName) ?? [];
    const stem = fileName.slice(0, fileName.length - ending.length);
    return this.claim(posix.join(this.directoryFor(folder), stem), ending, this.exists);
  }

  /** A page sees an upload's name, so a second file of one name goes into a folder of its own. */
  placeFile(name: string): string {
    const own = safeFileName(name);
    const plain = `${filesFolder}/${own}`;
    if (this.taken.has(folded(plain)) || this.exists(plain))
      return `${this.claim(`${filesFolder}/more`, '', this.exists)}/${own}`;
    this.reserve(plain);
    return plain;
  }

  private claim(stem: string, ending: string, exists: (path: string) => boolean): string {
    const series = folded(stem + ending);
    for (let number = (this.lastNumber.get(series) ?? 0) + 1; ; number++) {
      const path = `${stem}${number > 1 ? `-${number}` : ''}${ending}`;
      if (this.taken.has(folded(path)) || exists(path)) continue;
      this.lastNumber.set(series, number);
      this.reserve(path);
      return path;
    }
  }
}

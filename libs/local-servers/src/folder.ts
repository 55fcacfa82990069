import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where the servers keep their data and their logs. */
export class ServerFolder {
  constructor(readonly root: string) {}

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  log(name: string): string {
    return this.path('logs', `${name}.log`);
  }

  /** Writes a file whole or not at all, for its owner alone. */
  writePrivate(name: string, content: string): string {
    const path = this.path(name);
    writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
    return path;
  }
}

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';

const homebrew = ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'];

/** The `bin` of each folder in `parent` whose name fits, highest version first. */
function versionedBins(parent: string, name: RegExp): string[] {
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((entry) => name.test(entry))
    .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((entry) => join(parent, entry, 'bin'));
}

/** Looks on the PATH, then where packages put programs that they keep off it. */
function findProgram(name: string, folders: string[]): string | undefined {
  const path = [process.env.PATH ?? '', ...folders].join(delimiter);
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}

/** The folder that holds `postgres` and `initdb`. A data folder opens only with its own major version. */
export function findPostgres(major?: string): string | undefined {
  const sameMajor = new RegExp(`^(postgresql@|pgsql-)?${major}$`);
  const [exact] = ['/usr/lib/postgresql', '/usr', ...homebrew.map((prefix) => `${prefix}/opt`)]
    .flatMap((parent) => versionedBins(parent, sameMajor))
    .filter((bin) => existsSync(join(bin, 'initdb')));
  if (exact) return exact;
  const initdb = findProgram('initdb', [
    ...versionedBins('/usr/lib/postgresql', /^\d/),
    ...versionedBins('/usr', /^pgsql-/),
    ...homebrew.flatMap((prefix) => versionedBins(`${prefix}/opt`, /^postgresql(@|$)/)),
  ]);
  return initdb && dirname(realpathSync(initdb));
}

export function findNats(): string | undefined {
  return findProgram('nats-server', ['/usr/sbin', ...homebrew.map((prefix) => `${prefix}/bin`)]);
}

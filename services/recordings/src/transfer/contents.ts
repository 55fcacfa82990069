import { referencesIn } from '@matinee/portable';
import type { Test } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { Fingerprints } from '../fingerprints/fingerprints.ts';
import type { File, Test as TestRow } from '../generated/client.ts';
import type { Content } from './schemas.ts';

export function idsNamedBy(contents: { test: Test }[], kind: 'test' | 'file'): string[] {
  const references = contents.flatMap(({ test }) => referencesIn(test));
  const values = references.filter((each) => each.kind === kind).map(({ value }) => value);
  // The database refuses to compare with a NUL, and no id has one.
  return [...new Set(values)].filter((value) => !value.includes('\0'));
}

/** Reads many tests at once, each in its default version and with its fingerprints. */
@Injectable()
export class Contents {
  constructor(
    private readonly database: Database,
    private readonly fingerprints: Fingerprints,
  ) {}

  async of(rows: TestRow[]): Promise<Content[]> {
    const contents: Content[] = [];
    for (let start = 0; start < rows.length; start += 100)
      contents.push(...(await this.ofFew(rows.slice(start, start + 100))));
    return contents;
  }

  filesOf(contents: { test: Test }[]): Promise<File[]> {
    return this.database.file.findMany({ where: { id: { in: idsNamedBy(contents, 'file') } } });
  }

  private async ofFew(rows: TestRow[]): Promise<Content[]> {
    const versions = await this.database.testVersion.findMany({
      where: { OR: rows.map(({ id, version }) => ({ testId: id, number: version })) },
    });
    const found = rows.flatMap(({ id, version, latestVersion, folder, deletedAt }) =>
      versions
        .filter(({ testId }) => testId === id)
        .map(({ document, createdBy, createdAt }) => ({
          id,
          revision: { version, latestVersion, folder, deleted: deletedAt !== null },
          test: JSON.parse(document) as Test,
          savedBy: createdBy,
          savedAt: createdAt,
        })),
    );
    const sets = await this.fingerprints.of(
      found.map(({ id, test }) => ({ source: id, id, test })),
    );
    return found.map((each) => ({ ...each, fingerprints: sets[each.id] ?? [] }));
  }
}

import { testCodec } from '@matinee/contracts';
import type { Reference } from '@matinee/portable';
import { chunksOf, currentIdentity } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { Fingerprints } from '../fingerprints/fingerprints.ts';
import type { File, Test as TestRow } from '../generated/client.ts';
import type { Content } from './schemas.ts';

const bytesAtOnce = 2 * 2 ** 20;

export function idsIn(references: Reference[], kind: Reference['kind']): string[] {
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

  async *of(rows: TestRow[]): AsyncGenerator<Content> {
    for (const some of chunksOf(rows, 100)) {
      const sizes = await this.sizesOf(some);
      for (const few of chunksOf(some, bytesAtOnce, ({ id }) => sizes.get(id) ?? 0))
        yield* await this.ofFew(few);
    }
  }

  /** The bytes of each test's default version, which the database knows without reading it. */
  async sizesOf(rows: TestRow[]): Promise<Map<string, number>> {
    const sizes = await this.database.$queryRaw<{ id: string; size: number }[]>`
      SELECT tests.id, octet_length(document) AS size
      FROM tests JOIN test_versions ON "testId" = tests.id AND number = version
      WHERE tests.namespace = ${currentIdentity().namespace} AND tests.id = ANY(${rows.map(({ id }) => id)})`;
    return new Map(sizes.map(({ id, size }) => [id, size]));
  }

  async filesOf(references: Reference[]): Promise<File[]> {
    const files: File[] = [];
    for (const ids of chunksOf(idsIn(references, 'file'), 1000))
      files.push(...(await this.database.file.findMany({ where: { id: { in: ids } } })));
    return files;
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
          test: testCodec.decode(document),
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

import { testCodec } from '@matinee/contracts';
import { conflict, currentIdentity, notFound } from '@matinee/service-kit';
import type { Test } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { Fingerprints } from '../fingerprints/fingerprints.ts';
import type { Test as TestRow } from '../generated/client.ts';
import type { BulkChange, SavedTest } from './schemas.ts';

export interface StoredTest {
  row: TestRow;
  version: number;
  test: Test;
}

interface SaveOptions {
  folder?: string;
  latestVersion?: number;
}

export function listedFields({
  name,
  platform = 'web',
  tags = [],
  priority,
  owner,
  steps,
}: Test): Pick<TestRow, 'name' | 'platform' | 'tags' | 'priority' | 'owner' | 'stepCount'> {
  return {
    name,
    platform,
    tags,
    priority: priority ?? null,
    owner: owner ?? null,
    stepCount: steps.length,
  };
}

export function present({ row, version, test }: StoredTest): SavedTest {
  const { id, folder, latestVersion } = row;
  return {
    id,
    ...test,
    folder,
    version,
    latestVersion,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

/** Tests and their versions. A version never changes, and a deleted test can be restored. */
@Injectable()
export class Tests {
  constructor(
    private readonly database: Database,
    private readonly fingerprints: Fingerprints,
  ) {}

  async find(id: string, number?: number): Promise<StoredTest | undefined> {
    const row = await this.database.test.findFirst({ where: { id, deletedAt: null } });
    if (!row) return undefined;
    const version = number ?? row.version;
    const stored = await this.database.testVersion.findFirst({
      where: { testId: id, number: version },
    });
    if (!stored) throw notFound(`version ${version} of "${row.name}"`);
    return { row, version, test: testCodec.decode(stored.document) };
  }

  async get(id: string, version?: number): Promise<StoredTest> {
    const found = await this.find(id, version);
    if (!found) throw notFound(`test "${id}"`);
    return found;
  }

  async names(ids: string[]): Promise<Record<string, string>> {
    const rows = await this.database.test.findMany({
      where: { id: { in: ids }, deletedAt: null },
      select: { id: true, name: true },
    });
    return Object.fromEntries(rows.map(({ id, name }) => [id, name]));
  }

  create(test: Test, folder = ''): Promise<StoredTest> {
    return this.database.$transaction(async (transaction) => {
      const row = await transaction.test.create({
        data: { ...listedFields(test), folder, version: 1, latestVersion: 1 },
      });
      await transaction.testVersion.create({
        data: {
          testId: row.id,
          number: 1,
          document: JSON.stringify(test),
          createdBy: currentIdentity().name,
        },
      });
      return { row, version: 1, test };
    });
  }

  /** Saves a new version as the default, unless nothing changed. */
  async update(
    id: string,
    test: Test,
    { folder, latestVersion }: SaveOptions,
  ): Promise<StoredTest> {
    const current = await this.get(id);
    const document = JSON.stringify(test);
    if (document === JSON.stringify(current.test)) return this.place(id, { folder });

    const saved = await this.database.$transaction(async (transaction) => {
      const [raised] = await transaction.test.updateManyAndReturn({
        where: { id, latestVersion },
        data: { latestVersion: { increment: 1 } },
      });
      if (!raised) return undefined;
      const version = raised.latestVersion;
      await transaction.testVersion.create({
        data: { testId: id, number: version, document, createdBy: currentIdentity().name },
      });
      return {
        row: await transaction.test.update({
          where: { id },
          data: { ...listedFields(test), folder, version },
        }),
        version,
        test,
      };
    });
    if (saved) {
      await this.fingerprints.prune(id, test);
      return saved;
    }
    const newest = await this.database.testVersion.findFirstOrThrow({
      where: { testId: id },
      orderBy: { number: 'desc' },
    });
    throw conflict(
      'changed_meanwhile',
      `${newest.createdBy} saved version ${newest.number} of this test after you read it. Nothing was changed.`,
    );
  }

  /** Moves a test, or makes another of its versions the default. */
  async place(
    id: string,
    { folder, version }: { folder?: string; version?: number },
  ): Promise<StoredTest> {
    const chosen = await this.get(id, version);
    const data =
      version === undefined ? { folder } : { folder, version, ...listedFields(chosen.test) };
    return { ...chosen, row: await this.database.test.update({ where: { id }, data }) };
  }

  async changeMany({ ids, folder, deleted }: BulkChange): Promise<void> {
    const where = { id: { in: ids } };
    const found = await this.database.test.findMany({ where, select: { id: true } });
    const known = new Set(found.map(({ id }) => id));
    const unknown = ids.find((id) => !known.has(id));
    if (unknown !== undefined) throw notFound(`test "${unknown}"`);
    const deletedAt = deleted === undefined ? undefined : deleted ? new Date() : null;
    await this.database.test.updateMany({ where, data: { folder, deletedAt } });
  }

  async setDeleted(id: string, deleted: boolean): Promise<void> {
    const where = { id, deletedAt: deleted ? null : undefined };
    const { count } = await this.database.test.updateMany({
      where,
      data: { deletedAt: deleted ? new Date() : null },
    });
    if (count === 0) throw notFound(`test "${id}"`);
  }
}

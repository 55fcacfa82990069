import { buffer } from 'node:stream/consumers';
import { describeReference, referencesIn } from '@matinee/portable';
import { type Package, packageLimits, readPackage, writePackage } from '@matinee/portable/package';
import { Blobs, invalid, notFound } from '@matinee/service-kit';
import { folderSchema, secretsUsedBy, signInsUsedBy } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { appIn } from '../files/apks.ts';
import { TestIndex } from '../tests/test-index.ts';
import { Changes, type NewFile } from './changes.ts';
import { Contents, idsNamedBy } from './contents.ts';
import type { Content, Imported, ImportQuery, Selection } from './schemas.ts';

/** Carries tests to another install, with all that they refer to but secrets and sign-ins. */
@Injectable()
export class Packages {
  constructor(
    private readonly database: Database,
    private readonly index: TestIndex,
    private readonly contents: Contents,
    private readonly changes: Changes,
    private readonly blobs: Blobs,
  ) {}

  async export(selection: Selection): Promise<Buffer> {
    const tests = await this.withSubflows(await this.chosen(selection));
    const stored = await this.contents.filesOf(tests);
    const held = new Set([...tests, ...stored].map(({ id }) => id));
    for (const { test } of tests) {
      const lost = referencesIn(test).find(({ value, isNeeded }) => isNeeded && !held.has(value));
      if (lost)
        throw invalid(`"${test.name}" can't be exported: ${describeReference(lost)} doesn't exist`);
    }
    const { unpackedMegabytes } = packageLimits;
    if (stored.reduce((sum, { size }) => sum + size, 0) > unpackedMegabytes * 2 ** 20)
      throw invalid(`A package can be ${unpackedMegabytes} MB when unpacked. Choose fewer tests.`);

    const files: Package['files'] = [];
    for (const { id, name, contentType, hash } of stored)
      files.push({ key: id, name, contentType, data: await buffer(await this.blobs.open(hash)) });
    return writePackage({
      tests: tests.map(({ id, revision, ...rest }) => ({
        ...rest,
        key: id,
        folder: revision.folder,
      })),
      files,
    });
  }

  async import(bytes: Buffer, { folder, dryRun }: ImportQuery): Promise<Imported> {
    const { tests: read, files } = await readPackage(bytes);
    const tests = read.map((each) => ({
      ...each,
      folder: [folder, each.folder].filter(Boolean).join('/'),
    }));
    const deep = tests.find((each) => !folderSchema.safeParse(each.folder).success);
    if (deep) throw invalid(`folder: with it, the folder of "${deep.test.name}" would be too long`);

    const scripts = tests.map(({ test }) => ({ test, subflows: {} }));
    const names = [...new Set(scripts.flatMap(secretsUsedBy))].toSorted();
    const secrets = await this.database.secret.findMany({
      where: { name: { in: names } },
      select: { name: true },
    });
    const set = new Set(secrets.map(({ name }) => name));
    const ids = dryRun === 'true' ? [] : await this.changes.apply(tests, await this.store(files));
    return {
      tests: tests.map(({ test, folder: own }, place) => ({
        id: ids[place],
        name: test.name,
        folder: own,
        stepCount: test.steps.length,
        needsSignIn: signInsUsedBy({ test, subflows: {} }).length > 0,
      })),
      fileCount: files.length,
      secrets: names.map((name) => ({ name, isSet: set.has(name) })),
    };
  }

  private async store(files: Package['files']): Promise<NewFile[]> {
    const stored: NewFile[] = [];
    for (const { data, ...file } of files) {
      const app = appIn({ name: file.name, data });
      stored.push({ ...file, ...app, size: data.length, hash: await this.blobs.put(data) });
    }
    return stored;
  }

  private async chosen(selection: Selection): Promise<string[]> {
    const found = await this.index.select({ ...selection, limit: packageLimits.tests + 1 });
    const ids = new Set(found.map(({ id }) => id));
    const unknown = selection.ids.find((id) => !ids.has(id));
    if (unknown !== undefined && ids.size <= packageLimits.tests)
      throw notFound(`test "${unknown}"`);
    if (ids.size === 0) throw invalid('No test has any of these ids, folders or tags');
    return [...ids];
  }

  private async withSubflows(ids: string[]): Promise<Content[]> {
    const tests: Content[] = [];
    const asked = new Set<string>();
    for (let wanted = ids; wanted.length > 0;) {
      for (const id of wanted) asked.add(id);
      const rows = await this.database.test.findMany({
        where: { id: { in: wanted }, deletedAt: null },
        orderBy: { id: 'asc' },
      });
      if (tests.length + rows.length > packageLimits.tests)
        throw invalid(`A package can hold at most ${packageLimits.tests} tests. Choose fewer.`);
      const found = await this.contents.of(rows);
      tests.push(...found);
      wanted = idsNamedBy(found, 'test').filter((id) => !asked.has(id));
    }
    return tests;
  }
}

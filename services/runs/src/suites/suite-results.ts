import { invalid } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database.ts';
import { maxRunsInBatch } from '../documents/run-settings.ts';
import { Quarantines } from '../quarantine/quarantines.ts';
import { summarize } from '../reading/run-view.ts';
import type { RunSummary } from '../reading/schemas.ts';
import { Verdicts } from '../tries/verdicts.ts';
import { offGrid, shardKey, type SuiteBatch, suiteRows } from './rows.ts';
import type { SuiteTest } from './schemas.ts';
import { type StoredFile, SuiteScreens } from './screens.ts';
import { resultOfTry } from './try-result.ts';

const fileIdsIn = ({ tries, screens = [] }: SuiteTest): string[] => [
  ...tries.flatMap(({ attachments = [] }) => attachments.map(({ fileId }) => fileId)),
  ...screens.flatMap(({ fileId, expectedFileId = fileId }) => [fileId, expectedFileId]),
];

/** Stores the tests that a suite has finished as runs. */
@Injectable()
export class SuiteResults {
  constructor(
    private readonly database: Database,
    private readonly quarantines: Quarantines,
    private readonly screens: SuiteScreens,
    private readonly verdicts: Verdicts,
  ) {}

  async store(batch: SuiteBatch, tests: SuiteTest[]): Promise<RunSummary[]> {
    const stored = await this.database.run.count({
      where: { batchId: batch.batchId, testKey: { not: shardKey } },
    });
    if (stored + tests.length > maxRunsInBatch)
      throw invalid(`One batch can have at most ${maxRunsInBatch} runs`);
    const sizes = await this.sizesOf([...new Set(tests.flatMap(fileIdsIn))]);
    const ids: string[] = [];
    for (const test of tests) ids.push(await this.storeOne(batch, test, sizes));
    const where = { id: { in: ids } };
    return (await this.database.run.findMany({ where, orderBy: { id: 'asc' } })).map(summarize);
  }

  private async sizesOf(hashes: string[]): Promise<Map<string, number>> {
    const found = await this.database.blob.findMany({ where: { hash: { in: hashes } } });
    const sizes = new Map(found.map(({ hash, size }) => [hash, size]));
    const missing = hashes.find((hash) => !sizes.has(hash));
    if (missing) throw invalid(`fileId: no file has the id "${missing}". Send it first`);
    return sizes;
  }

  private async storeOne(
    batch: SuiteBatch,
    test: SuiteTest,
    sizes: Map<string, number>,
  ): Promise<string> {
    const { script, run } = suiteRows(batch, test);
    const { id: runId, name, engine, testKey } = run;
    const tries = test.tries.map((sent) => ({
      id: newId(),
      ...resultOfTry({ id: runId, name, engine }, sent),
      files: (sent.attachments ?? []).map(({ fileId: hash, ...file }): StoredFile => ({
        ...file,
        hash,
        size: sizes.get(hash) ?? 0,
      })),
    }));
    const last = tries.at(-1);
    if (!last) throw invalid('tries: a test needs one');
    const branch = run.branch ?? '';
    const owner = { uiTestId: testKey, testName: name, runId, branch, browser: engine };
    last.files.unshift(...(await this.screens.check(owner, test.screens ?? [], last)));
    const quarantine = (await this.quarantines.inForce([testKey])).get(testKey);

    await this.database.$transaction(async (transaction) => {
      await transaction.script.createMany({ data: script });
      await transaction.run.createMany({
        data: { ...run, quarantine, status: 'running', startedAt: new Date() },
      });
      await transaction.try.createMany({
        data: tries.map(({ id, result }, index) => ({
          ...offGrid,
          id,
          runId,
          number: index + 1,
          attempt: 1,
          starts: 1,
          ...(id === last.id
            ? { status: 'running' }
            : { status: result.status, result: JSON.stringify(result) }),
        })),
      });
      await transaction.artifact.createMany({
        data: tries.flatMap(({ id, files }) =>
          files.map((file) => ({ ...file, tryId: id, attempt: 1 })),
        ),
        skipDuplicates: true,
      });
    });
    await this.verdicts.accept(last.id, 1, last.result);
    return runId;
  }
}

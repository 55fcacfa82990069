import { clip } from '@matinee/basics';
import { v7 as newId } from 'uuid';
import type { RunSettings } from '../documents/run-settings.ts';
import { suiteSeriesOf, suiteTestKeyOf } from '../documents/series.ts';
import type { SuiteSettings } from '../documents/suite.ts';
import type { Prisma } from '../generated/client.ts';

export interface SuiteBatch {
  batchId: string;
  settings: RunSettings & { suite: SuiteSettings };
}

export interface SuiteRows {
  script: Prisma.ScriptCreateManyInput;
  run: Prisma.RunCreateManyInput;
}

/** PostgreSQL takes neither a NUL nor half of a character that was cut. */
const storable = (name: string): string => clip(name, 499).replaceAll(/[\p{Cc}\p{Cs}]/gu, ' ');

/** A run of a suite. Its script has only a name, as the steps are the suite's own. */
export function suiteRows(
  { batchId, settings: { suite, branch, commit, environment } }: SuiteBatch,
  test: { name: string; file?: string; engine?: string },
): SuiteRows {
  const { file, engine = suite.tool } = test;
  const [scriptId, name] = [newId(), storable(test.name)];
  const document = JSON.stringify({ test: { name, steps: [] }, subflows: {} });
  return {
    script: { id: scriptId, batchId, document, versions: {} },
    run: {
      id: newId(),
      batchId,
      scriptId,
      testKey: suiteTestKeyOf(suite.name, test),
      series: suiteSeriesOf({ engine, environment, branch }),
      tool: suite.tool,
      name,
      file,
      engine,
      seed: '',
      environment,
      branch,
      commit,
    },
  };
}

/** In place of a test's key, it marks the run that stands for a shard. That run's seed is the shard's number. */
export const shardKey = 'suite-shard';

/** No runner is to take the try. */
export const offGrid = { needs: '{}', gridOrder: null } as const;

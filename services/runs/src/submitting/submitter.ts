import { randomBytes } from 'node:crypto';
import { engineOf, type ResolveTestRequest } from '@matinee/contracts';
import {
  currentIdentity,
  fetchEnvironment,
  fetchSecrets,
  invalid,
  namespaceQuery,
  notFound,
  RecordingsClient,
  SessionsClient,
  traceParentOf,
} from '@matinee/service-kit';
import {
  applyOverrides,
  checkVariables,
  InvalidInput,
  type Script,
  secretsUsedBy,
  signInsUsedBy,
} from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database.ts';
import type { Prisma } from '../generated/client.ts';
import { revisionOf, seriesOf, testKeyOf } from '../history/series.ts';
import { Quarantines } from '../quarantine/quarantines.ts';
import { GridOrders, type Needs } from '../tries/grid-orders.ts';
import {
  type AgainSettings,
  maxRunsInBatch,
  type RunSettings,
  scriptForRun,
  type Submitted,
} from './request.ts';

/** A test as it is at this moment, with the data rows to run it for, by their number. */
interface PinnedTest {
  script: Script;
  versions: Record<string, number>;
  uiTestId?: string;
  file?: string;
  rows: { number?: number; vars?: Record<string, string> }[];
}

/** A saved test, or a script with the file and row that it is from. */
type WantedTest = ResolveTestRequest & { file?: string; row?: number };

function checked(script: Script): Script {
  try {
    checkVariables(script);
    return script;
  } catch (error) {
    if (error instanceof InvalidInput) error.message = `"${script.test.name}": ${error.message}`;
    throw error;
  }
}

/** Makes batches. Whatever would stop a run on its runner is refused here, before anything is stored. */
@Injectable()
export class Submitter {
  constructor(
    private readonly database: Database,
    private readonly recordings: RecordingsClient,
    private readonly sessions: SessionsClient,
    private readonly orders: GridOrders,
    private readonly quarantines: Quarantines,
  ) {}

  async submit(tests: WantedTest[], settings: RunSettings): Promise<Submitted> {
    if (tests.length === 0) throw invalid('There are no tests to run');
    const environment = await fetchEnvironment(this.recordings, settings.environment);
    const pinned: PinnedTest[] = [];
    let count = 0;
    for (const { file, row, ...test } of tests) {
      const { scriptJson, rowsJson, versions } = await this.recordings.resolveTest({
        ...test,
        withFingerprints: true,
      });
      const script = applyOverrides(JSON.parse(scriptJson) as Script, environment);
      if (script.test.platform === 'android')
        throw invalid(`"${script.test.name}" is an Android test, and no runner drives Android`);
      delete script.test.rows;
      const rows = (JSON.parse(rowsJson) as Record<string, string>[]).map((vars, index) => ({
        number: index + 1,
        vars,
      }));
      pinned.push({
        script,
        versions,
        uiTestId: test.testId,
        file,
        rows: rows.length > 0 ? rows : [{ number: row }],
      });
      count += (rows.length || 1) * (settings.engines?.length ?? 1) * (settings.repeat ?? 1);
      if (count > maxRunsInBatch)
        throw invalid(`One request can make at most ${maxRunsInBatch} runs`);
    }
    return this.store(pinned, settings);
  }

  /** Runs the same row with the same settings again, on the saved test as it is now. */
  async again(runId: string, changes: AgainSettings): Promise<Submitted> {
    const run = await this.database.run.findFirst({
      where: { id: runId },
      include: { batch: true, script: true },
    });
    if (!run) throw notFound(`run "${runId}"`);
    const settings = {
      ...(JSON.parse(run.batch.settings) as RunSettings),
      ...changes,
      engine: run.engine,
      engines: undefined,
      repeat: undefined,
    } as RunSettings;
    const rows = [
      {
        number: run.row ?? undefined,
        vars: JSON.parse(run.rowVars ?? '{}') as Record<string, string>,
      },
    ];
    if (run.uiTestId === null)
      return this.store(
        [
          {
            script: JSON.parse(run.script.document) as Script,
            versions: {},
            file: run.file ?? undefined,
            rows,
          },
        ],
        settings,
      );

    const { scriptJson, versions } = await this.recordings.resolveTest({
      testId: run.uiTestId,
      version: settings.version,
      withFingerprints: true,
    });
    const script = applyOverrides(
      JSON.parse(scriptJson) as Script,
      await fetchEnvironment(this.recordings, settings.environment),
    );
    delete script.test.rows;
    return this.store([{ script, versions, uiTestId: run.uiTestId, rows }], settings);
  }

  private async store(tests: PinnedTest[], settings: RunSettings): Promise<Submitted> {
    const batchId = newId();
    const { environment, branch, commit, retries, repeat = 1, labels = {} } = settings;
    const engines = [...new Set(settings.engines ?? [engineOf(settings)])];
    const quarantines = await this.quarantines.inForce(tests.map(testKeyOf));
    const scripts: Prisma.ScriptCreateManyInput[] = [];
    const runs: Prisma.RunCreateManyInput[] = [];
    const tries: (Prisma.TryCreateManyInput & { gridOrder: 'submit' })[] = [];
    const secrets = new Set<string>();
    const signIns = new Set<string>();

    for (const test of tests) {
      const { script: stored, versions, uiTestId, file, rows } = test;
      const [testKey, revision] = [testKeyOf(test), revisionOf(stored)];
      const scriptId = newId();
      scripts.push({ id: scriptId, batchId, document: JSON.stringify(stored), versions });
      for (const { number: row, vars } of rows) {
        const script = checked(scriptForRun(stored, vars, settings));
        const used = { secrets: secretsUsedBy(script), signIns: signInsUsedBy(script) };
        for (const name of used.secrets) secrets.add(name);
        for (const id of used.signIns) signIns.add(id);
        const { name, lock, http } = script.test;
        const needsSecrets =
          used.secrets.length + used.signIns.length > 0 ||
          Boolean(http?.credentials ?? http?.clientCert ?? http?.headers);

        for (const engine of Array.from({ length: repeat }, () => engines).flat()) {
          const id = newId();
          const seed = settings.seed ?? randomBytes(4).toString('hex');
          const version = uiTestId === undefined ? undefined : versions[uiTestId];
          runs.push({
            id,
            batchId,
            scriptId,
            uiTestId,
            testKey,
            file,
            series: seriesOf(script, {
              revision,
              engine,
              environment,
              branch,
              row,
              visualMode: settings.visualMode,
            }),
            quarantine: quarantines.get(testKey),
            version,
            name,
            engine,
            row,
            rowVars: vars && JSON.stringify(vars),
            seed,
            retries,
            environment,
            branch,
            commit,
          });
          tries.push({
            id: newId(),
            runId: id,
            number: 1,
            gridOrder: 'submit',
            needs: JSON.stringify({
              engine,
              labels,
              needsSecrets,
              lock,
              traceParent: traceParentOf(),
            } satisfies Needs),
          });
        }
      }
    }

    await Promise.all([
      fetchSecrets(this.recordings, [...secrets]),
      signIns.size > 0 && this.sessions.getSignIns({ ids: [...signIns] }),
    ]);
    await this.database.$transaction(
      async (transaction) => {
        await transaction.batch.createMany({
          data: {
            id: batchId,
            settings: JSON.stringify(settings),
            createdBy: currentIdentity().name,
          },
        });
        await transaction.script.createMany({ data: scripts });
        await transaction.run.createMany({ data: runs });
        await transaction.try.createMany({ data: tries });
      },
      { timeout: 60_000 },
    );
    await this.orders.sendNow(tries);

    const runIds = runs.map(({ id }) => id);
    const taskId = (runIds.length === 1 && runIds[0]) || batchId;
    return { taskId, statusPath: `/api/v1/runner-tasks/${taskId}${namespaceQuery()}`, runIds };
  }
}

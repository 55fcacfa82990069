import { scriptCodec, variablesCodec } from '@matinee/contracts';
import { isFinished } from '@matinee/results';
import { conflict, fetchEnvironment, notFound, RecordingsClient } from '@matinee/service-kit';
import { applyOverrides } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { AgainSettings, RunSettings, Submitted } from '../documents/run-settings.ts';
import { withScript } from '../documents/stored-run.ts';
import type { Prisma, Run } from '../generated/client.ts';
import { runsOfBatch } from '../plans/batch-runs.ts';
import { PlanStarter } from '../plans/plan-starter.ts';
import type { Entry } from '../plans/plan-tests.ts';
import { repeatableSettings } from '../submitting/local-runner.ts';
import { Submitter } from '../submitting/submitter.ts';

type Source = Prisma.PlanRunGetPayload<{ include: { batch: true } }> & { runs: Run[] };

const entryOf = ({
  uiTestId,
  file,
  part,
  environment,
  viewport,
  device,
  engine,
  row,
}: Run): Entry => ({
  testId: uiTestId ?? file ?? '',
  isMarkdown: uiTestId === null,
  part: part ?? 'test',
  environment: environment ?? undefined,
  viewport: viewport ?? undefined,
  device: device ?? undefined,
  engines: [engine],
  row: row ?? undefined,
});

/** Repeats runs, on the tests as they are now. Those of a plan go between its setup and teardown. */
@Injectable()
export class Reruns {
  constructor(
    private readonly database: Database,
    private readonly starter: PlanStarter,
    private readonly submitter: Submitter,
    private readonly recordings: RecordingsClient,
  ) {}

  /** Takes those that were cancelled too, so that a pass leaves nothing untried. */
  async ofFailed(id: string): Promise<Submitted> {
    const source = await this.source(id);
    const { runs } = source;
    if (runs.some(({ status }) => !isFinished(status)))
      throw conflict('still_running', 'This plan is still running');
    const wanted = runs.filter(({ status }) => status !== 'passed');
    if (wanted.length === 0) throw conflict('nothing_failed', 'It has no failed test to run again');
    // Only the newest run's failures stand for the plan's.
    const { planId, line } = source;
    const newer = await this.database.planRun.count({
      where: {
        planId,
        line,
        id: { gt: id },
        OR: [{ outcome: null }, { outcome: { not: 'cancelled' } }],
      },
    });
    return this.repeat(source, wanted, newer === 0 ? line : null);
  }

  /** Runs the same row with the same settings again. */
  async ofOne(id: string, changes: AgainSettings): Promise<Submitted> {
    const run = await this.database.run.findFirst({ where: { id }, include: withScript });
    if (!run) throw notFound(`run "${id}"`);
    if (run.part) return this.repeat(await this.source(run.batchId), [run], null, changes);

    const {
      browser: _browser,
      engines: _engines,
      repeat: _repeat,
      ...kept
    } = repeatableSettings(run.batch.settings);
    const settings = { ...kept, ...changes, engine: run.engine } as RunSettings;
    const vars = variablesCodec.decode(run.rowVars ?? '{}');
    const rows = [{ number: run.row ?? undefined, vars }];
    if (run.uiTestId === null) {
      const script = scriptCodec.decode(run.script.document);
      return this.submitter.store(
        [{ script, versions: {}, file: run.file ?? undefined, rows }],
        settings,
      );
    }
    const test = await this.submitter.pin({ testId: run.uiTestId, version: settings.version });
    const environment = await fetchEnvironment(this.recordings, settings.environment);
    const script = applyOverrides(test.script, environment);
    return this.submitter.store([{ ...test, script, rows }], settings);
  }

  private async source(id: string): Promise<Source> {
    const source = await this.database.planRun.findFirst({
      where: { id },
      include: { batch: true },
    });
    if (!source) throw notFound(`plan run "${id}"`);
    return { ...source, runs: await runsOfBatch(this.database, id) };
  }

  private repeat(
    { id, planId, name, failFast, shareSignIn, batch, runs: all }: Source,
    wanted: Run[],
    line: string | null,
    changes?: AgainSettings,
  ): Promise<Submitted> {
    const ids = new Set(wanted.map((run) => run.id));
    const environments = new Set(wanted.map(({ environment }) => environment));
    const runs = all.filter((run) =>
      run.part === 'test' ? ids.has(run.id) : environments.has(run.environment),
    );
    return this.starter.launch(
      runs.map(entryOf),
      { ...repeatableSettings(batch?.settings ?? '{}'), ...changes },
      { planId, name, trigger: 'rerun', rerunOf: id, line, failFast, shareSignIn },
    );
  }
}

import { isFinished } from '@matinee/results';
import { conflict, notFound } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Prisma, Run } from '../generated/client.ts';
import { repeatableSettings } from '../submitting/local-runner.ts';
import type { AgainSettings, Submitted } from '../submitting/request.ts';
import { runsOfBatch } from './batch-runs.ts';
import { Launcher } from './launcher.ts';
import type { Entry } from './lineups.ts';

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

/** Repeats a part of a plan's run, on the tests as they are now, between its setup and teardown. */
@Injectable()
export class Reruns {
  constructor(
    private readonly database: Database,
    private readonly launcher: Launcher,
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

  /** Gives nothing for a run that is in no plan. */
  async ofOne(runId: string, changes: AgainSettings): Promise<Submitted | undefined> {
    const run = await this.database.run.findFirst({ where: { id: runId, part: { not: null } } });
    return run ? this.repeat(await this.source(run.batchId), [run], null, changes) : undefined;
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
    return this.launcher.launch(
      runs.map(entryOf),
      { ...repeatableSettings(batch?.settings ?? '{}'), ...changes },
      { planId, name, trigger: 'rerun', rerunOf: id, line, failFast, shareSignIn },
    );
  }
}

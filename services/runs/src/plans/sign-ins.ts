import { signInCodec } from '@matinee/contracts';
import type { Job } from '@matinee/replay';
import { conflict, Sealer } from '@matinee/service-kit';
import type { StorageState } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { BegunRun } from '../documents/stored-run.ts';

type Owner = Pick<BegunRun, 'batchId' | 'environment'>;

const idInJob = 'plan-setup';
const keyOf = ({ batchId, environment }: Owner): { batchId: string; environment: string } => ({
  batchId,
  environment: environment ?? '',
});
const sealedAs = ({ batchId, environment }: Owner): string =>
  `sign-in of plan run ${batchId}/${environment ?? ''}`;

/** The sign-in that a setup hands to the rest of its environment. It leaves here only in a Job. */
@Injectable()
export class PlanSignIns {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  async keep(tryId: string, attempt: number, state: StorageState): Promise<void> {
    const run = await this.database.run.findFirst({
      where: { part: 'setup', tries: { some: { id: tryId, attempt, status: 'running' } } },
    });
    if (!run) return;
    const sealed = this.sealer.seal(JSON.stringify(state), sealedAs(run));
    await this.database.planSignIn.upsert({
      where: { batchId_environment: keyOf(run) },
      create: { ...keyOf(run), sealed },
      update: { sealed },
    });
  }

  /** A test that names a saved sign-in of its own keeps that. */
  async addTo(job: Job, run: BegunRun): Promise<Job> {
    const shares = await this.database.planRun.count({
      where: { id: run.batchId, shareSignIn: true },
    });
    if (shares === 0) return job;
    if (run.part === 'setup') return { ...job, keepSignIn: true };
    if (job.storageStateId !== undefined) return job;
    const kept = await this.database.planSignIn.findFirst({ where: keyOf(run) });
    if (!kept && run.part === 'teardown') return job;
    if (!kept) throw conflict('no_sign_in', "The plan's setup handed over no sign-in");
    const state = signInCodec.decode(this.sealer.open(kept.sealed, sealedAs(run)));
    return {
      ...job,
      storageStates: { ...job.storageStates, [idInJob]: state },
      storageStateId: idInJob,
    };
  }
}

import { invalid } from '@matinee/service-kit';
import type { Test } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Phone } from '../devices/schemas.ts';
import type { Job } from '../generated/client.ts';
import { JobFinisher } from '../jobs/job-finisher.ts';
import { Jobs } from '../jobs/jobs.ts';
import type { Outline } from '../jobs/outline.ts';
import { Commands } from '../remote/commands.ts';
import { orderFor, outlineFor } from './order.ts';

/** A run with no `origin` was asked for by the runs service. */
type NewRun = Pick<Outline, 'runId' | 'origin'> & { id: string; test: Test; seed: string };

@Injectable()
export class Scenarios {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly finisher: JobFinisher,
    private readonly commands: Commands,
  ) {}

  async queue(phone: Phone, { id, test, seed, runId, origin }: NewRun): Promise<void> {
    const order = orderFor(test, seed);
    const steps = test.steps.map(outlineFor);
    const played = steps.flatMap(({ clipId, disabled }) => (clipId && !disabled ? clipId : []));
    const known = await this.database.clip.findMany({ where: { id: { in: played } } });
    const missing = played.find((clipId) => !known.some((clip) => clip.id === clipId));
    if (missing !== undefined) throw invalid(`clip "${missing}" not found`);
    await this.jobs.add(phone, {
      id,
      isPlanned: !origin,
      queue: 'run',
      name: test.name,
      order,
      outline: { steps, runId, origin },
      limitMs: order.timeoutMs,
    });
  }

  /** Says whether the job was still open. */
  async cancel({ id, deviceId, deviceName }: Job): Promise<boolean> {
    if (!(await this.finisher.end(id, { status: 'cancelled', result: {} }))) return false;
    await this.commands.send({ id: deviceId, name: deviceName }, { type: 'cancel', jobId: id });
    return true;
  }
}
